def image_for(text, make):
    return make()

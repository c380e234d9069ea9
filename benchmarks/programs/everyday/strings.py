"""Programs that build and search strings."""

from benchmarks.programs.everyday import beside


@beside(
    40_000,
    """
    out ← ""
    for i ← 1 to n
        out ← out + chr(97 + i mod 26) + ","
    answer ← length(out)
    """,
)
def join_two_pieces(n: int) -> float:
    out = ""
    for i in range(1, n + 1):
        out += chr(97 + i % 26) + ","
    return len(out)


@beside(
    40_000,
    """
    function Encode(s)
        out ← ""
        i ← 1
        while i ≤ length(s)
            j ← i
            while j ≤ length(s) and s[j] = s[i]
                j ← j + 1
            out ← out + str(j − i) + s[i]
            i ← j
        return out
    text ← ""
    for i ← 1 to n
        text ← text + chr(97 + (i div 2) mod 7)
    answer ← length(Encode(text))
    """,
)
def run_lengths(n: int) -> float:
    s = ""
    for i in range(1, n + 1):
        s += chr(97 + (i // 2) % 7)
    out, i = "", 0
    while i < len(s):
        j = i
        while j < len(s) and s[j] == s[i]:
            j += 1
        out += str(j - i) + s[i]
        i = j
    return len(out)


@beside(
    40_000,
    """
    answer ← 0
    for i ← 1 to n
        s ← str(i)
        if s = reversed(s) then answer ← answer + 1
    """,
)
def numbers_as_text(n: int) -> float:
    count = 0
    for i in range(1, n + 1):
        s = str(i)
        if s == s[::-1]:
            count += 1
    return count


@beside(
    60_000,
    """
    vowels ← ["a", "e", "i", "o", "u"]
    answer ← 0
    for i ← 1 to n
        if chr(97 + i mod 26) ∈ vowels then answer ← answer + 1
    """,
)
def count_vowels(n: int) -> float:
    vowels, count = ["a", "e", "i", "o", "u"], 0
    for i in range(1, n + 1):
        if chr(97 + i % 26) in vowels:
            count += 1
    return count


@beside(
    40_000,
    """
    text ← ""
    for i ← 1 to n
        text ← concat(text, chr(97 + i² mod 5))
    answer ← 0
    for i ← 1 to n − 2
        if text[i…i + 2] = "bee" then answer ← answer + 1
    """,
)
def substrings(n: int) -> float:
    text, count = "", 0
    for i in range(1, n + 1):
        text += chr(97 + i * i % 5)
    for i in range(n - 2):
        if text[i : i + 3] == "bee":
            count += 1
    return count


@beside(
    40_000,
    """
    count ← new table
    for i ← 1 to n
        word ← "w" + str(i² mod 1009)
        if word ∈ keys(count) then count[word] ← count[word] + 1
        else count[word] ← 1
    answer ← 0
    for each word ∈ count
        answer ← max(answer, count[word])
    """,
)
def word_counts(n: int) -> float:
    count: dict[str, int] = {}
    for i in range(1, n + 1):
        word = "w" + str(i * i % 1009)
        if word in count:
            count[word] += 1
        else:
            count[word] = 1
    return max(count.values())


@beside(
    60_000,
    """
    text ← ""
    for i ← 1 to n
        text ← text + chr(48 + i mod 10)
    answer ← 0
    for each c ∈ text
        if contains("13579", c) then answer ← answer + ord(c)
    """,
)
def characters_of_text(n: int) -> float:
    text, total = "", 0
    for i in range(1, n + 1):
        text += chr(48 + i % 10)
    for c in text:
        if c in "13579":
            total += ord(c)
    return total


@beside(
    40_000,
    """
    report ← ""
    for i ← 1 to n
        report ← report + upper("item") + " " * (i mod 4) + format(i / 8, 2) + ";"
    answer ← length(report)
    """,
)
def formatted_report(n: int) -> float:
    report = ""
    for i in range(1, n + 1):
        report += "item".upper() + " " * (i % 4) + f"{i / 8:.2f}" + ";"
    return len(report)


@beside(
    40_000,
    """
    pieces ← []
    for i ← 1 to n
        append(pieces, str(i mod 997))
    answer ← 0
    for each piece in split(replace(join(pieces, ", "), " ", ""), ",")
        answer ← answer + number(piece)
    """,
)
def joined_and_split(n: int) -> float:
    pieces = []
    for i in range(1, n + 1):
        pieces.append(str(i % 997))
    answer = 0
    for piece in ", ".join(pieces).replace(" ", "").split(","):
        answer += int(piece)
    return answer


@beside(
    40_000,
    """
    text, out ← "The Cat and the Hat " * n, ""
    for i ← 1 to n
        word ← trim(lower(substring(text, 3i, 5)))
        if find(word, "a") > 0 then out ← out + word
    answer ← length(out)
    """,
)
def cut_and_kept(n: int) -> float:
    text, out = "The Cat and the Hat " * n, ""
    for i in range(1, n + 1):
        word = text[3 * i - 1 : 3 * i + 4].lower().strip()
        if word.find("a") >= 0:
            out += word
    return len(out)

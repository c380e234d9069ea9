"""From syntax trees to the typed program: names, kinds, and the facts that make checks needless."""

"""Damages a valid file or request a little, so that it gets deep into its reader."""

import re

VALUES = [b"0", b"1", b"-1", b"7", b"2.5", b"1e308", b"1e-320", b"9" * 30, b"NaN", b"nan", b"inf", b"true", b"null"]
VALUES += [b'""', b'"N"', b'"\\ud800"', b'"\\u0000"', b'"../x"', b"[]", b"{}", b"[[1]]", b'"' + b"x" * 5000 + b'"']


def mutated(data, rng):
    for _ in range(rng.randint(1, 2)):
        if rng.random() < 0.7 and (values := list(re.finditer(rb'"[^"\n]*"|-?\d[\d.e-]*|true|false', data))):
            start, end = rng.choice(values).span()
            data = data[:start] + rng.choice(VALUES) + data[end:]
        else:
            start = rng.randrange(len(data) + 1)
            data = data[:start] + rng.randbytes(rng.randint(0, 3)) + data[start + rng.choice([0, 1, 20, len(data)]) :]
    return data

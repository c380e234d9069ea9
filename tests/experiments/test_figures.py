"""The figures that take moments. `benchmarks/figures.py` checks them all."""

import csv
import io

import pytest

from pseudo.analysis.files import shipped
from pseudo.experiments.figures.book import FIGURES
from pseudo.experiments.figures.runner import csv_of, figure_named, make
from pseudo.experiments.figures.variants import variants_of


def series_in(text):
    found = {}
    assert text.splitlines()[0] == "series,x,y,se"
    for row in csv.DictReader(io.StringIO(text)):
        found.setdefault(row["series"], {})[float(row["x"])] = float(row["y"] or "nan")
    return found


def numbers(name, **options):
    return series_in(csv_of(make(FIGURES[name], workers=1, **options)[0]))


def test_the_list(pseudo_main):
    assert [line.split()[0] for line in pseudo_main("figure").stdout.splitlines()] == list(FIGURES)
    assert figure_named("Figure 7.2") is FIGURES["7.2"]
    assert figure_named("Example 6.6") is FIGURES["example-6.6"]
    assert "did you mean example-6.6?" in pseudo_main("figure", "6.6").stderr


def test_4_1(pseudo_main, tmp_path):
    assert "-14.0 -18.0 -20.0 -20.0" in pseudo_main("figure", "4.1").stdout
    pseudo_main("figure", "4.1", "--csv", "a.csv", "-o", "a.png")
    rows = series_in((tmp_path / "a.csv").read_text(encoding="utf-8"))
    assert list(rows["row 0"].values()) == pytest.approx([0, -14, -20, -22], abs=1e-6)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_example_6_4_ignores_a_local_file_of_the_same_name(pseudo_main, tmp_path):
    for name in ("ab_batch", "batch_td"):
        (tmp_path / f"{name}.pseudo").write_text('error "not the shipped file"', encoding="utf-8")
    found = series_in(pseudo_main("figure", "example-6.4", "--csv", "-").stdout)
    assert found == {"TD": pytest.approx({0: 0.75, 1: 0.75}), "MC": pytest.approx({0: 0, 1: 0.75})}


def test_7_4():
    path, one, ten = numbers("7.4").values()
    assert (len(path), one, len(ten)) == (17, {56: 0}, 10)
    assert one.items() <= ten.items() <= path.items()


def test_4_3():
    found = numbers("4.3", engine="python")
    assert [found["value"][capital] for capital in (1, 50, 99)] == pytest.approx(
        [0.002066, 0.4, 0.964333], abs=1e-6
    )
    assert {found["stake"][51], found["just as good"][51]} == {1, 49}
    assert 50 not in found["just as good"]


def test_6_5():
    figure = FIGURES["6.5"]
    short = figure._replace(inputs=figure.inputs | {"episodes": 30})
    found = series_in(csv_of(make(short, runs=4000, engine="python", workers=1)[0]))
    shares = [sum(line[episode] for episode in range(20, 31)) / 11 for line in found.values()]
    assert shares == pytest.approx([0.932, 0.241], abs=0.016)


def test_11_2():
    found = numbers("11.2", engine="python")
    weights = [line[1000] for label, line in found.items() if label.startswith("semi-gradient DP")]
    assert weights == pytest.approx([114.4337] * 6 + [6.85, 335.0012], abs=1e-4)
    assert found["off-policy TD: w₈"][1000] > 100


def test_12_6():
    best = [
        min(line.values()) for label, line in numbers("12.6").items() if label[4:] not in ("0.975", "0.99")
    ]
    assert best == pytest.approx([0.345, 0.273, 0.262, 0.290, 0.332, 0.498], abs=0.02)


def test_example_6_2():
    last = [
        line[100] for label, line in numbers("example-6.2", engine="python").items() if "0.03" not in label
    ]
    assert last == pytest.approx([0.0354, 0.0556, 0.0706, 0.0974, 0.0822, 0.1076], rel=0.15)


@pytest.mark.parametrize("name", [name for name, figure in FIGURES.items() if figure.runs > 1])
def test_each_declaration_runs(name):
    figure = FIGURES[name]
    short = figure.inputs | ({"steps": 20} if "steps" in figure.inputs else {"episodes": 2, "limit": 30})
    drawing, swept = make(figure._replace(inputs=short), runs=2, engine="python", workers=1)
    assert not swept.faults
    assert len(series_in(csv_of(drawing))) >= len(figure.lines)


def test_a_variant_replaces_the_algorithm_that_it_was_copied_from(pseudo_main, tmp_path):
    text = (
        shipped()["batch_mc"].read_text(encoding="utf-8").replace("\nreturn V, ", "\nV[0] ← 0.5\nreturn V, ")
    )
    (tmp_path / "mine.pseudo").write_text(text, encoding="utf-8")
    found = series_in(pseudo_main("figure", "example-6.4", "--algorithm", "mine.pseudo", "--csv", "-").stdout)
    assert (found["TD"][0], found["MC (mine.pseudo)"][0]) == pytest.approx((0.75, 0.5))
    assert list(variants_of(FIGURES["example-6.4"], ["batch_td=mine"])) == ["batch_td"]


@pytest.mark.parametrize(
    ("figure", "text", "message"),
    [
        ("12.6", "errors ← [1.0]\nreturn errors", "has no input named"),
        ("4.1", "V ← [1.0, 2.0]\nreturn V", "needs 16"),
        ("4.1", 'V ← [1.0]\nif V[1] > 0\n   then error "broken"\nreturn V', "broken"),
    ],
)
def test_a_variant_that_does_not_fit(pseudo_main, tmp_path, figure, text, message):
    (tmp_path / "mine.pseudo").write_text(text, encoding="utf-8")
    done = pseudo_main("figure", figure, "--algorithm", "mine.pseudo")
    assert done.returncode == 1
    assert message in done.stderr


def test_the_axes_widen_for_a_variant_that_beats_the_book(tmp_path):
    text = "parameter α ← 1.0\nparameter λ ← 0.0\nparameter episodes ← 1\nerrors ← [α]\nreturn errors"
    (path := tmp_path / "mine.pseudo").write_text(text, encoding="utf-8")
    (panel,) = make(FIGURES["12.6"], {"td_lambda": path}, runs=1)[0].panels
    assert panel.y_limits[0] < min(min(line.y) for line in panel.series) < 0.25

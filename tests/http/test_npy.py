"""Arrays as numpy.save writes them."""

import io

import numpy
import pytest

TYPES = ["i1", "u1", *(order + kind + size for order in "<>" for kind in "iuf" for size in "248")]


def saved(array, version=None):
    file = io.BytesIO()
    numpy.lib.format.write_array(file, numpy.asanyarray(array), version)
    return file.getvalue()


def costs_of(server, body, **query):
    return server.post("/v1/solve", body, query={"output": "maze"} | query).ok()["maze"]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", TYPES)
def test_each_type_and_order_gives_the_cells(server, dtype, order):
    numbers = numpy.random.default_rng(1).integers(-20, 120, (3, 600)) / 4
    array = (abs(numbers) if "u" in dtype else numbers).astype(dtype, order=order)
    assert costs_of(server, saved(array), costs="values") == array.clip(0).tolist()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_booleans_are_ones_and_zeros(server, version):
    body = saved([[True, False], [True, True]], version)
    assert costs_of(server, body) == [[1, 0], [1, 1]]
    assert costs_of(server, body, open="0") == [[0, 1], [0, 0]]


@pytest.mark.parametrize("query", [
    {"open": "2..5"}, {"costs": "0:2,3:4", "open": "1,2"}, {"walls": "3,4"},
    {"costs": "values", "open": "0..4"}, {"open": "0..3", "destination": "6"}], ids=str)
def test_an_array_means_what_its_json_does(server, query):
    array = numpy.random.default_rng(2).integers(0, 7, (5, 150))
    array[1] = 1
    answers = [server.post("/v1/solve", body, query={"output": "maze"} | query).ok()
               for body in (saved(array), array.tolist())]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_short_float_equals_the_decimal_that_it_was(server, dtype):
    body = saved(numpy.array([[1e-7, 0.3, 0.31, 17.1]], dtype))
    assert costs_of(server, body, open="1e-7..0.3", costs="17.1:2") == [[1, 1, 0, 2]]
    assert costs_of(server, body, open="0.3..0.3", costs="values") == [
        [0, float(numpy.array(0.3, dtype)), 0, 0]]
    assert server.post("/v1/solve?walls=0&source=0.31", body).ok()["source"] == [0, 2]


def test_the_value_for_no_data_can_be_a_wall(server):
    body = saved(numpy.array([[2, numpy.finfo("f4").max]], "f4"))
    assert costs_of(server, body, costs="values", walls="3.4028235e38") == [[2, 0]]


def test_nan_is_not_opened_without_a_word(server):
    body = saved([[1, numpy.nan, 2]])
    assert "NaN" in server.post("/v1/solve?walls=5..9", body).ok()["hint"]
    for query in "walls=nan", "open=0..5":
        answer = server.post(f"/v1/solve?{query}", body).ok()
        assert answer["reason"] == "no_path" and "hint" not in answer


def test_an_array_whose_ones_look_like_walls_gets_the_hint_of_its_json(server):
    array = numpy.pad(numpy.zeros((7, 7), "u1"), 1, constant_values=1)
    array[1, 0] = array[7, 8] = 0
    options = server.post("/v1/solve", saved(array)).ok()["hint_options"]
    assert server.post("/v1/solve", saved(array), query=options).ok()["length"] == 14


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_an_infinity_is_a_wall(server, dtype):
    assert costs_of(server, saved(numpy.array([[2, numpy.inf]], dtype)), costs="values") == [[2, 0]]


@pytest.mark.parametrize("body, status, words", [
    (saved(numpy.array([[1, None]])), 400, "objects"),
    (saved(numpy.zeros((2, 2), "c8")), 400, "c8"),
    (saved([["a"]]), 400, "U1"),
    (saved(numpy.zeros((2, 2), "i4,i4")), 400, "records"),
    (saved([1, 1]), 400, "1 dimension"),
    (saved([[[1]]]), 400, "3 dimensions"),
    (saved([[1, 1]])[:-1], 400, "cut short"),
    (saved([[1, 1]])[:40], 400, "header"),
    (saved([[1, 1]]) * 2, 400, "one array"),
    (saved(numpy.zeros((0, 2))), 422, "no cells"),
    (saved([[1, 7]]), 422, "row 0, column 1"),
    (saved([[1, numpy.nan]]), 422, "nan"),
    (saved([[1]]).replace(b"(1, 1), }" + b" " * 10, b"(999999, 999999), }"), 413, "--max-cells"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_fault_is_named(server, body, status, words):
    assert words in server.post("/v1/solve", body).ok(status)["detail"]


AS_ARRAY = {"Accept": "application/x-npy"}
MAZE = {"maze": ["...#.", ".#.#."], "diagonal": "corner_cutting"}


def array_from(server, target, fields):
    answer = server.post(target, fields, headers=AS_ARRAY)
    assert answer.status == 200 and answer.headers["Content-Type"] == "application/x-npy"
    return numpy.load(io.BytesIO(answer.body))


@pytest.mark.parametrize("target, fields", [
    ("/v1/field", {"sources": [[0, 0]]}),
    ("/v1/field", {"destinations": [[0, 0]], "max_cost": 1.5}),
    ("/v1/field", {"sources": [[0.25, 0.25]], "coordinates": "world",
                   "frame": {"resolution": 0.5, "origin": [0, 0]}}),
    ("/v1/table", {"sources": [[0, 0], [0, 4]], "destinations": [[1, 2], [0, 0], [0, 3]]})])
def test_costs_come_as_an_array_on_request(server, target, fields):
    costs = server.post(target, MAZE | fields).ok()["costs"]
    array = array_from(server, target, MAZE | fields)
    assert array.dtype == numpy.float64 and not numpy.isnan(array).any()
    numpy.testing.assert_allclose(numpy.where(numpy.isinf(array), numpy.nan, array),
                                  numpy.array(costs, dtype=float), rtol=1e-11)


def test_a_flow_comes_as_an_array_of_letters(server):
    fields = MAZE | {"destinations": [[0, 0]], "output": ["flow"], "max_cost": 2}
    rows = [b"".join(row).decode() for row in array_from(server, "/v1/field", fields)]
    assert rows == server.post("/v1/field", fields).ok()["flow"]


@pytest.mark.parametrize("output", [["costs", "flow"], ["cells"]])
def test_an_array_holds_one_output(server, output):
    server.post("/v1/field", MAZE | {"destinations": [[0, 0]], "output": output},
                headers=AS_ARRAY).problem(422, "unsupported_combination")

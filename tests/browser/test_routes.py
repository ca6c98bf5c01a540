"""Which of the routes that links lead to are opened."""

from evaluator.browser.routes import RoutePicker, may_destroy


def taken(*routes):
    picker = RoutePicker(20)
    return [route for route in routes if picker.take(route)]


def test_one_sorting_or_filter_of_a_known_page_stands_for_all():
    assert taken("/users", "/users?o=1", "/users?staff=1", "/users?page=2") == ["/users", "/users?o=1"]


def test_pages_that_a_query_names_are_all_opened():
    routes = ["/", "/?page=about", "/?page=shop", "/?page=contact"]
    assert taken(*routes) == routes


def test_records_that_a_query_names_are_sampled():
    assert taken("/item?id=1", "/item?id=2", "/item?id=3") == ["/item?id=1", "/item?id=2"]


def test_an_archive_is_a_place_but_archiving_a_record_is_not():
    routes = ["/archive", "/mail/trash", "/posts/7/archive", "/archive?id=a", "/account/delete"]
    assert [route for route in routes if not may_destroy(route)] == ["/archive", "/mail/trash"]

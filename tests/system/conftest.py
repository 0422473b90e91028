"""Each test file is one story in a guest of its own. Its tests are steps, and those after a failure are not tried."""

import pytest

_failed_files = set()


@pytest.fixture(autouse=True)
def _after_the_steps_before(request):
    if request.node.path in _failed_files:
        pytest.skip("an earlier step of this story failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        _failed_files.add(item.path)
        if table := item.funcargs.get("table"):
            report.sections.append(("the guest's log", table.guest.log()))
    return report


def pytest_terminal_summary(terminalreporter):
    figures = [pair for report in terminalreporter.getreports("passed") for pair in report.user_properties]
    if figures:
        terminalreporter.section("emulated figures, for docs/measurements.md")
        for row in (("Measure", "Result"), ("---", "---"), *figures):
            terminalreporter.write_line("| {} | {} |".format(*row))

import pytest
from diagnostic_msgs.msg import DiagnosticArray

from eddie_vision.nodes.calls import wait_until


@pytest.fixture
def reported(ros):
    """Waits for a new diagnostic status of this test's nodes that holds the words, and gives it."""
    reports = ros.collect(DiagnosticArray, "/diagnostics")

    def wait(words):
        seen = len(reports)

        def matching():
            statuses = [status for report in reports[seen:] for status in report.status]
            return [s for s in statuses if ros.namespace in s.name and words in s.message]

        wait_until(matching, 60, f"a report of {words!r}")
        return matching()[0]

    return wait

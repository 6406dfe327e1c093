"""Two sandboxes for one program, so that two builds of it can be made and run at once."""

from concurrent.futures import ThreadPoolExecutor

from dropwell.programs.sandbox.client import Confinement, Sandbox, open_sandbox


class SandboxPair:
    """They start in the background. Work on them goes to `threads`, which closing them ends."""

    def __init__(self, confinement: Confinement, compiler: str, user: int = 0) -> None:
        # bubblewrap dies with the thread that started it, so these live until `close`.
        self.threads = ThreadPoolExecutor(2)
        self._starts = [
            self.threads.submit(open_sandbox, confinement, compiler, user) for _ in range(2)
        ]

    @property
    def first(self) -> Sandbox:
        """Waits until it has started. Raises MachineError if it could not."""
        return self._starts[0].result()

    @property
    def second(self) -> Sandbox:
        return self._starts[1].result()

    def close(self) -> None:
        started = [start.result() for start in self._starts if not start.exception()]
        for sandbox in started:
            sandbox.stop()
        for sandbox in started:
            sandbox.close()
        self.threads.shutdown()

"""Makes unittest name its tests, whichever script starts it."""

import os
import sys


class Naming:
    # Importing unittest now would change which module a project gets under that name, and slow every script.
    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (load(module), name_tests(module.TextTestRunner))
        return spec


def name_tests(runner):
    run = runner.run

    def run_verbosely(self, test):
        # A runner with a stream of its own belongs to a test, which may compare what it prints.
        if getattr(self.stream, "stream", None) in (sys.__stderr__, sys.__stdout__):
            self.verbosity = max(self.verbosity, 2)
        return run(self, test)

    runner.run = run_verbosely


def load_the_shadowed_one():
    """Some installations of Python set up their paths in a sitecustomize of their own."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


sys.meta_path.insert(0, Naming())
load_the_shadowed_one()

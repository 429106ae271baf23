from cliff_tui.api.progress import Reporter
from cliff_tui.engine.jit import kernel
from cliff_tui.engine.jit.kernel import Kernel


def test_a_child_compiles_one_of_two_loops_while_this_process_does_the_other(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(kernel, "_loaded", {})
    loads = []
    monkeypatch.setattr(
        Kernel, "load", lambda each: loads.append((each.algo, each.is_cached)) or kernel._loaded.update({each: None})
    )
    kernels = [Kernel("advance", algo, 4, 1, 1) for algo in ("q-learning", "sarsa")]
    Reporter(is_shown=False, ascii=False).load_all(kernels, jobs=2, meanwhile=lambda: loads.append("meanwhile"))
    assert loads == [("sarsa", False), "meanwhile", ("q-learning", True)]

import graphlib

import grimp


def test_no_module_of_the_simulator_is_in_a_circle_of_imports():
    """Imports inside functions and those for type checking count too."""
    graph = grimp.build_graph("carl_sc2", cache_dir=None)
    modules = graph.find_descendants("carl_sc2.simulator")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # Raises CycleError, which names the circle.
    assert order.index("carl_sc2.simulator.engine.core") < order.index("carl_sc2.simulator.engine.game")

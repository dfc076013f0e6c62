"""The parts of the soccer tracker."""

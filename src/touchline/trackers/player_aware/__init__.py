"""The player-aware paper's tracker."""

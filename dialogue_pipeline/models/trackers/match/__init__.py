"""The match tracker."""

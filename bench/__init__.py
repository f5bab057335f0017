"""The benchmark behind `./dev bench`; docs/performance.md describes its method."""

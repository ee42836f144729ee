"""Times nlsh beside its peers, and alone on large inputs. See docs/benchmarks.md."""

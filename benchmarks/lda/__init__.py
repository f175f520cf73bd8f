"""The sampler beside other LDA libraries: `python -m benchmarks.lda CORPORA_DIR`."""

irscope_test(SnapshotTest PLAIN LINK irscope_cost)

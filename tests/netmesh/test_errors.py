from netmesh.errors import errors_in


def test_errors_come_out_of_nested_groups_in_order():
    errors = [ValueError(), KeyboardInterrupt(), OSError()]
    group = BaseExceptionGroup("outer", [BaseExceptionGroup("inner", errors[:2]), errors[2]])
    assert errors_in(group) == errors
    assert errors_in(errors[0]) == errors[:1]

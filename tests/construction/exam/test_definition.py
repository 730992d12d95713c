from mmtau.construction.exam.definition import Statement


def test_a_statement_is_read_and_written_with_the_keys_of_the_first_release():
    """A run is resumed only if its exam's JSON is unchanged."""
    stored = '{"rule":"vpn","heading":"","passages":["It is slow."],"standing":"hint"}'
    statement = Statement.model_validate_json(stored)
    assert statement.status == "hint"
    assert statement.model_dump_json() == stored

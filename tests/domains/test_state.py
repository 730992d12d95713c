from pydantic import BaseModel

from mmtau.domains.state import Table


class Person(BaseModel):
    id: str
    phone: str
    lines: list[str] = []


def people():
    rows = [Person(id="a", phone="1", lines=["x"]), Person(id="b", phone="2", lines=["y", "z"])]
    return Table(Person, {row.id: row for row in rows})


def test_the_first_record_with_any_of_the_values_is_found():
    assert people().find(lines="z").id == "b"
    assert people().find(phone="2", lines="x").id == "a"
    assert people().find(phone="3") is None


def test_finding_sees_a_forks_own_changes_and_no_others():
    shared = people()
    fork = shared.fork()
    fork["a"].phone = "3"
    del fork["b"]
    fork["c"] = Person(id="c", phone="2")
    assert (fork.find(phone="1"), fork.find(phone="2").id, fork.find(phone="3").id) == (
        None,
        "c",
        "a",
    )
    assert (shared.find(phone="1").id, shared.find(phone="3")) == ("a", None)

import fcntl

from eddie_vision.nodes import environment

PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def test_the_users_own_dds_profile_wins_except_in_a_private_graph(monkeypatch):
    monkeypatch.setattr(environment, "SHARED_MEMORY_NEEDED", 0)
    for name in (PROFILE, "FASTDDS_DEFAULT_PROFILES_FILE"):
        monkeypatch.delenv(name, raising=False)
    assert environment.node_environment()[PROFILE].endswith("fastdds_robot.xml")
    monkeypatch.setenv(PROFILE, "mine.xml")
    assert not any("FAST" in name for name in environment.node_environment())
    with environment.private_environment() as private:
        assert private[PROFILE].endswith("fastdds_private.xml")


def test_only_eddies_own_profiles_have_a_small_twin(monkeypatch):
    monkeypatch.setattr(environment, "SHARED_MEMORY_NEEDED", 0)
    monkeypatch.setenv(PROFILE, environment.dds_profile("private")[PROFILE])
    assert environment.small_profile()[PROFILE].endswith("fastdds_private_small.xml")
    monkeypatch.setenv(PROFILE, "mine.xml")
    assert environment.small_profile() == {}


def test_scarce_shared_memory_gets_the_plain_profile(monkeypatch):
    monkeypatch.setattr(environment, "SHARED_MEMORY_NEEDED", 2**62)
    assert environment.dds_profile("robot")[PROFILE].endswith("fastdds_plain.xml")


def test_only_large_segments_without_a_living_owner_are_released(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "_SHARED_MEMORY", tmp_path)
    dead, living, small = (tmp_path / f"fastrtps_{digit * 16}" for digit in "abc")
    for segment, size in ((dead, 2**26), (living, 2**26), (small, 2**19)):
        segment.with_name(f"{segment.name}_el").touch()
        with segment.open("wb") as file:
            file.truncate(size)
    with living.with_name(f"{living.name}_el").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        environment.release_shared_memory()
    assert sorted(tmp_path.glob("*[abc]")) == [living, small]
    assert len(list(tmp_path.iterdir())) == 4

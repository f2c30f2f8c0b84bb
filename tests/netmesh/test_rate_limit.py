from netmesh.rate_limit import Bucket, Rate

RATE = Rate(per_second=2, burst=4)


def test_a_burst_is_taken_at_once_and_then_the_rate_holds():
    bucket = Bucket()
    assert [bucket.take(RATE, 1, 100.0) for _ in range(5)] == [True] * 4 + [False]
    assert not bucket.take(RATE, 1, 100.25)
    assert [bucket.take(RATE, 1, 100.5) for _ in range(2)] == [True, False]


def test_idle_time_saves_up_no_more_than_one_burst():
    bucket = Bucket()
    bucket.take(RATE, 1, 0.0)
    assert sum(bucket.take(RATE, 1, 1000.0) for _ in range(100)) == RATE.burst


def test_a_debt_says_when_it_will_be_paid():
    bucket = Bucket()
    assert bucket.charge(RATE, 3, 100.0) == 0 and bucket.ready_at < 100
    assert bucket.charge(RATE, 7, 100.0) == 3 and bucket.ready_at == 103

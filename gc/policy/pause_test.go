package policy

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

const megabyte = 1 << 20

// simulate runs pauses that take 1 ms and a nanosecond for each unit of work, and returns the last one's young size
// and length.
func simulate(
	m *PauseModel, young uintptr, pauses int, survivors func(young uintptr) uintptr,
) (uintptr, time.Duration) {
	var sample PauseSample
	for range pauses {
		sample = PauseSample{Young: young, YoungWork: Work{Bytes: survivors(young), Cards: young >> 14}}
		sample.Evacuation = time.Duration(sample.YoungWork.units() + rootBytes)
		sample.Pause = sample.Evacuation + time.Millisecond
		m.Note(sample)
		young = max(m.Eden(2*young, Work{}), megabyte)
	}
	return sample.Young, sample.Pause
}

func TestPausesSettleJustUnderTheGoal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := PauseModel{Goal: time.Duration(rapid.IntRange(5, 100).Draw(t, "goal")) * time.Millisecond}
		percent := uintptr(rapid.IntRange(5, 100).Draw(t, "survival"))
		first := uintptr(rapid.IntRange(1, 2000).Draw(t, "first"))
		_, pause := simulate(&m, first*megabyte, 100, func(young uintptr) uintptr { return young * percent / 100 })
		if pause > m.Goal+time.Microsecond || pause < m.Goal*9/10 {
			t.Fatalf("pauses take %v for a goal of %v", pause, m.Goal)
		}
	})
}

func TestALowerGoalShrinksYoungAtOnce(t *testing.T) {
	m, tenth := PauseModel{Goal: 50 * time.Millisecond}, func(young uintptr) uintptr { return young / 10 }
	young, _ := simulate(&m, 16*megabyte, 20, tenth)
	m.Goal = 10 * time.Millisecond
	if _, pause := simulate(&m, young, 2, tenth); pause > m.Goal+time.Microsecond {
		t.Errorf("the second pause takes %v", pause)
	}
}

func TestSlowRootsLeaveEdenSomeTime(t *testing.T) {
	m := PauseModel{Goal: time.Millisecond / 2}
	young, pause := simulate(&m, 16*megabyte, 50, func(young uintptr) uintptr { return young / 1000 })
	if young < 8*megabyte || pause > 2*time.Millisecond {
		t.Errorf("Eden is %d, for a pause of %v", young, pause)
	}
}

func TestOldWorkTakesTimeFromYoung(t *testing.T) {
	m := PauseModel{Goal: 20 * time.Millisecond}
	if m.Survivors(megabyte) != megabyte {
		t.Error("a model without samples must expect the worst")
	}
	young, _ := simulate(&m, 16*megabyte, 50, func(young uintptr) uintptr { return young / 4 })
	old := Work{Bytes: 10_000_000 - 20_000*cardBytes, Cards: 20_000}
	if extra := m.Predict(young, old) - m.Predict(young, Work{}); extra.Round(time.Microsecond) != 10*time.Millisecond {
		t.Errorf("the old work adds %v", extra)
	}
	if less := m.Eden(young, old); m.Predict(less, old).Round(time.Microsecond) != m.Goal {
		t.Errorf("beside the old work, young is %d for a pause of %v", less, m.Predict(less, old))
	}
}

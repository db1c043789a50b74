package policy

import (
	"testing"
	"time"

	"govm/gc"
)

func TestEdenGrowsOnlyForAReason(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		sample EdenSample
		change int
	}{
		"roots take the time": {EdenSample{Pause: 20 * ms, Period: 80 * ms, Proportional: ms}, +1},
		"a cache fills":       {EdenSample{Pause: 20 * ms, Period: 80 * ms, Proportional: 19 * ms}, 0},
		"promoted objects die": {
			EdenSample{Pause: 20 * ms, Period: 80 * ms, Proportional: 19 * ms, Turnover: true}, +1,
		},
		"pauses come often":        {EdenSample{Pause: 5 * ms, Period: 10 * ms, Proportional: 5 * ms}, +1},
		"a cache changes slowly":   {EdenSample{Pause: 20 * ms, Period: 300 * ms, Proportional: 19 * ms}, -1},
		"pauses take hardly a bit": {EdenSample{Pause: ms, Period: 80 * ms}, -1},
	} {
		sizer := EdenSizer{Brief: 50 * ms}
		factor := sizer.Factor(c.sample, 0.05)
		if factor > 1 != (c.change > 0) || factor < 1 != (c.change < 0) {
			t.Errorf("if %s, Eden changes by %v", name, factor)
		}
	}
}

func TestOneSlowPauseDoesNotGrowEden(t *testing.T) {
	var sizer EdenSizer
	for range 10 {
		sizer.Factor(EdenSample{Pause: time.Millisecond, Period: time.Second}, 0.05)
	}
	if factor := sizer.Factor(EdenSample{Pause: 100 * time.Millisecond, Period: time.Second}, 0.05); factor > 1 {
		t.Errorf("Eden grows by %v", factor)
	}
}

func TestSurvivorsThatLastArePromotedEarly(t *testing.T) {
	before := gc.Ages{1: 1000, 2: 500, 3: 400}
	for want, copied := range map[int]gc.Ages{
		15: {1: 500, 2: 250, 3: 200},
		2:  {1: 500, 2: 490, 3: 400},
		1:  before,
	} {
		var a Ageing
		a.Note(&before, &copied)
		if got := a.Threshold(15, false); got != want {
			t.Errorf("after copying %v the threshold is %d, want %d", copied, got, want)
		}
	}
	var a Ageing
	a.Note(&before, &before)
	watched := 0
	for range 2 * watchEvery {
		watched += a.Threshold(15, true)
	}
	if watched != 2 {
		t.Errorf("%d pauses kept their many survivors, want 2", watched)
	}
}

func TestIdleLooksEverMoreSeldomWhileItFindsNothing(t *testing.T) {
	const held, second = 500 * megabyte, time.Second
	idle := Idle{Delay: 5 * second, Least: 8 * megabyte}
	expect := func(when string, got, want bool) {
		t.Helper()
		if got != want {
			t.Errorf("%s, due is %v", when, got)
		}
	}
	expect("in a small heap", idle.Due(20*megabyte, time.Hour, time.Hour), false)
	expect("while busy", idle.Due(held, second, 30*second), false)
	expect("after a busy minute", idle.Due(held, second, 60*second), true)
	expect("when quiet", idle.Due(held, 5*second, 5*second), true)
	idle.Note(second, held, held)
	expect("soon after a futile look", idle.Due(held, 99*second, 99*second), false)
	expect("when the heap has grown since", idle.Due(2*held, 5*second, 5*second), true)
	idle.Note(second, held, held/4)
	expect("after a find", idle.Due(held/4, 5*second, 5*second), true)
	idle.Delay = 0
	expect("when turned off", idle.Due(held, time.Hour, time.Hour), false)
}

package policy

import "time"

// Work is what an evacuation has to do.
type Work struct {
	// Bytes are copied, and Cards scanned.
	Bytes, Cards uintptr
}

// Plus returns the sum of two amounts of work.
func (w Work) Plus(other Work) Work { return Work{w.Bytes + other.Bytes, w.Cards + other.Cards} }

const (
	// cardBytes is how many bytes can be copied in the time that one card takes.
	cardBytes = 256
	// rootBytes stands in the same way for the roots, so that a pause with little to copy says little about the rate.
	rootBytes = 256 << 10
)

func (w Work) units() float64 { return float64(w.Bytes + w.Cards*cardBytes) }

// PauseSample is what one evacuation pause showed.
type PauseSample struct {
	// Evacuation is the part of the Pause that grows with the work.
	Pause, Evacuation time.Duration
	// Young is the size of the young regions. They caused YoungWork, and the old ones OldWork.
	Young              uintptr
	YoungWork, OldWork Work
}

// PauseModel predicts an evacuation pause: a fixed part, and work at the recent rate. Each young byte is taken to
// cause as much work as it recently has. Every estimate is a mean plus its deviation.
type PauseModel struct {
	Goal time.Duration

	// fixed and rate are in nanoseconds, the latter per unit of work. The others are per young byte.
	fixed, rate, youngWork, survival Average
	last                             PauseSample
}

func upperEstimate(a *Average) float64 { return a.Mean + a.Deviation }

// Note takes in a pause.
func (m *PauseModel) Note(s PauseSample) {
	m.fixed.Add(float64(s.Pause - s.Evacuation))
	m.rate.Add(float64(s.Evacuation) / (s.YoungWork.Plus(s.OldWork).units() + rootBytes))
	if s.Young != 0 {
		m.youngWork.Add(s.YoungWork.units() / float64(s.Young))
		m.survival.Add(float64(s.YoungWork.Bytes) / float64(s.Young))
		m.last = s
	}
}

// Predict returns the pause for young regions of the given size, and work in old ones.
func (m *PauseModel) Predict(young uintptr, old Work) time.Duration {
	units := rootBytes + float64(young)*upperEstimate(&m.youngWork) + old.units()
	return time.Duration(upperEstimate(&m.fixed) + units*upperEstimate(&m.rate))
}

// Cost returns the time that some work adds to a pause.
func (m *PauseModel) Cost(w Work) time.Duration {
	return time.Duration(w.units() * upperEstimate(&m.rate))
}

// Survivors returns how much of the young regions is likely to be copied. Before the first pause that is all.
func (m *PauseModel) Survivors(young uintptr) uintptr {
	if m.last.Young == 0 {
		return young
	}
	return min(uintptr(float64(young)*upperEstimate(&m.survival)), young)
}

// Copied returns how much of young the last pause copied.
func (m *PauseModel) Copied() uintptr { return m.last.YoungWork.Bytes }

// Young returns the largest young size up to most that meets the goal beside the old work, or zero before the first
// pause. It is at most a step above the current size: a larger Eden saves work only where objects die, so the step is
// fourfold if the last pause had nothing to do, and a tenth if it had as much as copying all of young.
func (m *PauseModel) Young(current, most uintptr, old Work) uintptr {
	spare := float64(m.Goal - m.Predict(0, old))
	if m.last.Young == 0 || spare <= 0 {
		return 0
	}
	saved := 1 - min(m.last.YoungWork.units()/float64(m.last.Young), 1)
	young := min(float64(most), float64(current)*max(1+3*saved*saved, 1.1))
	if perByte := upperEstimate(&m.youngWork) * upperEstimate(&m.rate); young*perByte > spare {
		young = spare / perByte
	}
	return uintptr(young)
}

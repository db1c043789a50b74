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
	// rootBytes stands in the same way for setting out, so that a pause with little to copy says little about the rate.
	rootBytes = 256 << 10
)

func (w Work) units() float64 { return float64(w.Bytes + w.Cards*cardBytes) }

// PauseSample is what one evacuation pause showed.
type PauseSample struct {
	// Evacuation is the part of the Pause that grows with the work.
	Pause, Evacuation time.Duration
	// Young is the size of Eden. The young regions caused YoungWork, and the old ones OldWork.
	Young              uintptr
	YoungWork, OldWork Work
}

// Part returns the time that some of the pause's work took.
func (s PauseSample) Part(w Work) time.Duration {
	return time.Duration(float64(s.Evacuation) * w.units() / (s.YoungWork.Plus(s.OldWork).units() + rootBytes))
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

// Eden returns the largest size up to the wanted one that meets the goal beside the old work. Where the fixed part
// leaves no time, a smaller Eden would only make that come more often, so Eden may always add a quarter to it.
func (m *PauseModel) Eden(wanted uintptr, old Work) uintptr {
	spare := max(float64(m.Goal-m.Predict(0, old)), m.fixed.Mean/4)
	if perByte := upperEstimate(&m.youngWork) * upperEstimate(&m.rate); float64(wanted)*perByte > spare {
		return uintptr(spare / perByte)
	}
	return wanted
}

package growth

// Steady returns how much a series gained, if each step has a good part of that. Otherwise it returns 0: what rises
// once and then levels off is warming up. It takes three values to tell.
func Steady[N int | int64 | uint64](series []N) N {
	const unevenness = 2 // how many times smaller than the mean a step may be
	steps := len(series) - 1
	if steps < 2 || series[steps] <= series[0] {
		return 0
	}
	gain := series[steps] - series[0]
	for i := range steps {
		if series[i+1] <= series[i] || (series[i+1]-series[i])*N(unevenness*steps) < gain {
			return 0
		}
	}
	return gain
}

// Package policy is the arithmetic of collectors: when to promote, when to collect and how large to be.
// It touches no heap and reads no clock.
package policy

import "math"

// Average follows a series, and favours its recent samples. The zero value has seen none.
type Average struct {
	Mean, Deviation float64
	count           int
}

// sampleWeight is the share of a new sample, once there are enough for it to be the larger one.
const sampleWeight = 0.25

// Add takes in a sample.
func (a *Average) Add(sample float64) {
	a.count++
	weight := max(sampleWeight, 1/float64(a.count))
	a.Mean += weight * (sample - a.Mean)
	a.Deviation += weight * (math.Abs(sample-a.Mean) - a.Deviation)
}

// Padded returns a value that the next sample is unlikely to exceed.
func (a *Average) Padded() float64 { return a.Mean + 3*a.Deviation }

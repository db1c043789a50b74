package hprof

import (
	"math"
	"strconv"
)

// Integer returns the value of a byte, short, int or long.
func (f Field) Integer() (value int64, isInteger bool) {
	if f.Type < Byte || f.Type > Long {
		return 0, false
	}
	unused := 64 - 8*f.Type.size(0)
	return int64(f.Value) << unused >> unused, true
}

// Real returns the value of a float or a double.
func (f Field) Real() (value float64, isReal bool) {
	if f.Type == Float {
		return float64(math.Float32frombits(uint32(f.Value))), true
	}
	return math.Float64frombits(f.Value), f.Type == Double
}

// Primitive shows a value that is no reference.
func (f Field) Primitive() string {
	if value, ok := f.Real(); ok {
		return strconv.FormatFloat(value, 'g', -1, int(8*f.Type.size(0)))
	}
	switch f.Type {
	case Boolean:
		return strconv.FormatBool(f.Value != 0)
	case Char:
		return strconv.QuoteRune(rune(f.Value))
	}
	value, _ := f.Integer()
	return strconv.FormatInt(value, 10)
}

package flags

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// A field is a flag's place in Values. kind is HotSpot's name for its type.
type field interface {
	kind() string
	parse(text string) error
	String() string
}

type (
	boolField          bool
	countField         int
	signedField        int
	sizeField          uintptr
	decimalField       float64
	signedDecimalField float64
	textField          string
	// A linesField gets a line each time it is set.
	linesField string
)

func (*boolField) kind() string    { return "bool" }
func (*countField) kind() string   { return "uintx" }
func (*signedField) kind() string  { return "intx" }
func (*sizeField) kind() string    { return "size_t" }
func (*decimalField) kind() string { return "double" }
func (*textField) kind() string    { return "ccstr" }

func (f *boolField) String() string    { return strconv.FormatBool(bool(*f)) }
func (f *countField) String() string   { return strconv.Itoa(int(*f)) }
func (f *signedField) String() string  { return strconv.Itoa(int(*f)) }
func (f *sizeField) String() string    { return strconv.FormatUint(uint64(*f), 10) }
func (f *decimalField) String() string { return strconv.FormatFloat(float64(*f), 'f', 6, 64) }
func (f *textField) String() string    { return string(*f) }

func (*linesField) kind() string     { return "ccstrlist" }
func (f *linesField) String() string { return string(*f) }

func (f *linesField) parse(text string) error {
	*f = linesField(strings.TrimPrefix(string(*f)+"\n"+text, "\n"))
	return nil
}

func (f *boolField) parse(text string) error {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("want true, false, 1 or 0")
	}
	*f = boolField(value)
	return nil
}

func (f *countField) parse(text string) error {
	value, err := ParseSize(text)
	if err != nil {
		return errors.New("want a whole number, zero or more")
	}
	*f = countField(min(value, math.MaxInt)) // HotSpot writes "no limit" as nearly 2^64
	return nil
}

func (f *signedField) parse(text string) error {
	digits, negative := strings.CutPrefix(text, "-")
	if (*countField)(f).parse(digits) != nil {
		return errors.New("want a whole number")
	}
	if negative {
		*f = -*f
	}
	return nil
}

func (f *sizeField) parse(text string) error {
	value, err := ParseSize(text)
	if err == nil {
		*f = sizeField(value)
	}
	return err
}

func (f *decimalField) parse(text string) error {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > math.MaxInt32 {
		return errors.New("want a number, zero or more")
	}
	*f = decimalField(value)
	return nil
}

func (*signedDecimalField) kind() string     { return "double" }
func (f *signedDecimalField) String() string { return (*decimalField)(f).String() }

func (f *signedDecimalField) parse(text string) error {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) {
		return errors.New("want a number")
	}
	*f = signedDecimalField(value)
	return nil
}

func (f *textField) parse(text string) error {
	*f = textField(text)
	return nil
}

// ParseSize reads a decimal or 0x number, which may end in k, m, g or t.
func ParseSize(text string) (uintptr, error) {
	text = strings.ToLower(text)
	shift, base := 0, 10
	if text != "" {
		if unit := strings.IndexByte("kmgt", text[len(text)-1]); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit+1)
		}
	}
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = digits, 16
	}
	value, err := strconv.ParseUint(text, base, 64-shift)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("the size is too large")
	case err != nil:
		return 0, errors.New("want a size such as 4096, 512k, 64m or 2g")
	}
	return uintptr(value) << shift, nil
}

package ssa

// Cond is a condition on two values.
type Cond uint8

// The conditions.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below // unsigned
	NotBelow
	BelowEq
	Above
	// The conditions on doubles or floats are false for NaN, and so their opposites are true.
	FloatLt
	NotFloatLt
	FloatLe
	NotFloatLe
	// Only a Guard or an If tests these two.
	FloatEq
	NotFloatEq
	// Instance tests one reference against the Subject. Castable also holds for null.
	Instance
	NotInstance
	Castable
	NotCastable
	// Storable holds if the array Args[0] can take Args[1].
	Storable
	NotStorable

	condCount
)

// CondKind says what a condition looks at.
type CondKind uint8

// The kinds of condition.
const (
	Equality CondKind = iota
	Signed
	Unsigned
	Floating
	TypeTest
)

var conds = [condCount]struct {
	name string
	kind CondKind
	// Of each pair of opposites, one is negated.
	opposite Cond
	negated  bool
	// mirrored is the condition for swapped integer operands.
	mirrored Cond
}{
	Eq:          {"==", Equality, Ne, false, Eq},
	Ne:          {"!=", Equality, Eq, true, Ne},
	Lt:          {"<", Signed, Ge, false, Gt},
	Ge:          {">=", Signed, Lt, true, Le},
	Le:          {"<=", Signed, Gt, false, Ge},
	Gt:          {">", Signed, Le, true, Lt},
	Below:       {"<u", Unsigned, NotBelow, false, Above},
	NotBelow:    {">=u", Unsigned, Below, true, BelowEq},
	BelowEq:     {"<=u", Unsigned, Above, false, NotBelow},
	Above:       {">u", Unsigned, BelowEq, true, Below},
	FloatLt:     {"<f", Floating, NotFloatLt, false, 0},
	NotFloatLt:  {"!<f", Floating, FloatLt, true, 0},
	FloatLe:     {"<=f", Floating, NotFloatLe, false, 0},
	NotFloatLe:  {"!<=f", Floating, FloatLe, true, 0},
	FloatEq:     {"==f", Floating, NotFloatEq, false, 0},
	NotFloatEq:  {"!=f", Floating, FloatEq, true, 0},
	Instance:    {"instance", TypeTest, NotInstance, false, 0},
	NotInstance: {"!instance", TypeTest, Instance, true, 0},
	Castable:    {"castable", TypeTest, NotCastable, false, 0},
	NotCastable: {"!castable", TypeTest, Castable, true, 0},
	Storable:    {"storable", TypeTest, NotStorable, false, 0},
	NotStorable: {"!storable", TypeTest, Storable, true, 0},
}

func (c Cond) String() string { return conds[c].name }

// Kind returns what the condition looks at.
func (c Cond) Kind() CondKind { return conds[c].kind }

// IsInteger reports whether the condition compares two integers, or two references.
func (c Cond) IsInteger() bool { return c.Kind() != Floating && c.Kind() != TypeTest }

// Not returns the opposite condition.
func (c Cond) Not() Cond { return conds[c].opposite }

// Is returns the condition that holds when c has the given outcome.
func (c Cond) Is(outcome bool) Cond {
	if outcome {
		return c
	}
	return c.Not()
}

// IsNegated reports whether c is the second of its pair of opposites.
func (c Cond) IsNegated() bool { return conds[c].negated }

// Positive returns the one of c and its opposite that is not negated.
func (c Cond) Positive() Cond { return c.Is(!c.IsNegated()) }

// Mirrored returns an integer condition for swapped operands.
func (c Cond) Mirrored() Cond { return conds[c].mirrored }

// Holds evaluates an integer condition.
func (c Cond) Holds(x, y int64) bool {
	var positive bool
	switch c.Positive() {
	case Eq:
		positive = x == y
	case Lt:
		positive = x < y
	case Le:
		positive = x <= y
	case Below:
		positive = uint64(x) < uint64(y)
	case BelowEq:
		positive = uint64(x) <= uint64(y)
	}
	return positive != c.IsNegated()
}

// TestedArg returns the index of the argument whose class a type test looks at.
func (c Cond) TestedArg() int {
	if c.Positive() == Storable {
		return 1
	}
	return 0
}

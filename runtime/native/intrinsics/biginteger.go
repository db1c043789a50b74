package intrinsics

import (
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

const bigIntegerClass, mutableClass = "java/math/BigInteger", "java/math/MutableBigInteger"

// mostWork is how many products of digits a body takes on: those of a few milliseconds.
const mostWork = 1 << 24

var (
	magnitude     = env.RefField{Class: bigIntegerClass, Name: "mag"}
	mutableDigits = env.RefField{Class: mutableClass, Name: "value"}
	mutableOffset = env.Field[int32]{Class: mutableClass, Name: "offset"}
	mutableLength = env.Field[int32]{Class: mutableClass, Name: "intLen"}
	idleSums      pool[sum]
)

// sum holds the numbers of one calculation, so that the next can use their memory.
type sum struct{ x, y, modulus, result big.Int }

// pool keeps scratch values between calls, because running Java code should make no garbage in Go's heap.
type pool[T any] struct{ idle sync.Pool }

func (p *pool[T]) get() *T {
	if value, ok := p.idle.Get().(*T); ok {
		return value
	}
	return new(T)
}

func (p *pool[T]) put(value *T) { p.idle.Put(value) }

func multiplyToLen(t *env.Thread, a env.Args) (env.Value, bool) {
	return multiply(t, whole[uint32](a, 0).part(0, a.Int(1)), whole[uint32](a, 2).part(0, a.Int(3)), a.Handle(4))
}

func squareToLen(t *env.Thread, a env.Args) (env.Value, bool) {
	x := whole[uint32](a, 0).part(0, a.Int(1))
	return multiply(t, x, x, a.Handle(2))
}

// multiply puts the product at the start of the array, or of a new one if that is too short.
func multiply(t *env.Thread, x, y span[uint32], product env.Handle) (env.Value, bool) {
	length := x.length + y.length
	if x.length <= 0 || y.length <= 0 || x.length*y.length > mostWork {
		return declined()
	}
	if product.IsNull() || product.Ref().Length() < length {
		product = t.NewPrimitiveArray('I', length)
	}
	if max(x.length, y.length) <= longestByHand {
		multiplyShort(heap.Elements[uint32](product.Ref())[:length], x.all(), y.all())
		return product.Value(), true
	}
	s := idleSums.get()
	first := readMagnitude(&s.x, x.all())
	second := first
	if y != x {
		second = readMagnitude(&s.y, y.all())
	}
	writeMagnitude(heap.Elements[uint32](product.Ref())[:length], s.result.Mul(first, second).Bits())
	idleSums.put(s)
	return product.Value(), true
}

// longestByHand is the most digits for which math/big costs more to set up than it saves.
const longestByHand = 16

func multiplyShort(product, x, y []uint32) {
	var xWords, yWords [longestByHand / 2]big.Word
	var sums [longestByHand]big.Word
	factors := appendWords(yWords[:0], y)
	for i, word := range appendWords(xWords[:0], x) {
		var carry uint
		for j, factor := range factors {
			high, low := bits.Mul(uint(word), uint(factor))
			low, first := bits.Add(low, uint(sums[i+j]), 0)
			low, second := bits.Add(low, carry, 0)
			sums[i+j], carry = big.Word(low), high+first+second
		}
		sums[i+len(factors)] = big.Word(carry)
	}
	writeMagnitude(product, sums[:])
}

// divideMagnitude(divisor, quotient, needsRemainder) is the schoolbook division of MutableBigInteger.
func divideMagnitude(t *env.Thread, a env.Args) (env.Value, bool) {
	x, y := digitsOf(t, a.Ref(0)), digitsOf(t, a.Ref(1))
	length := len(x)
	if len(y) == 0 || length < len(y) || length*len(y) > mostWork {
		return declined()
	}
	s := idleSums.get()
	defer idleSums.put(s)
	s.result.QuoRem(readMagnitude(&s.x, x), readMagnitude(&s.y, y), &s.modulus)
	setDigits(t, a.Handle(2), &s.result, length-len(y)+1)
	if !a.Bool(3) {
		return env.Null, true
	}
	mutables := class.Of(a.Ref(0))
	for mutables.Name != mutableClass {
		mutables = mutables.Super
	}
	remainder := t.Allocate(mutables)
	setDigits(t, remainder, &s.modulus, length+1)
	return remainder.Value(), true
}

func digitsOf(t *env.Thread, mutable heap.Ref) []uint32 {
	digits := heap.Elements[uint32](mutableDigits.Get(t, mutable))
	return digits[*mutableOffset.At(mutable):][:*mutableLength.At(mutable)]
}

// setDigits sets a MutableBigInteger, and sees that its array has the room that the library would give it.
func setDigits(t *env.Thread, mutable env.Handle, n *big.Int, room int) {
	if digits := mutableDigits.Get(t, mutable.Ref()); digits == 0 || digits.Length() < room {
		mutableDigits.Assign(t, mutable, t.NewPrimitiveArray('I', room))
	}
	length := (n.BitLen() + 31) / 32
	*mutableOffset.At(mutable.Ref()), *mutableLength.At(mutable.Ref()) = 0, int32(length)
	writeMagnitude(digitsOf(t, mutable.Ref()), n.Bits())
}

// oddModPow replaces the whole Montgomery exponentiation. It works on copies, so the thread is safe meanwhile.
func oddModPow(t *env.Thread, a env.Args) (env.Value, bool) {
	s := idleSums.get()
	defer idleSums.put(s)
	for i, number := range [...]*big.Int{&s.x, &s.y, &s.modulus} {
		readMagnitude(number, heap.Elements[uint32](magnitude.Get(t, a.Ref(i))))
	}
	if s.x.Sign() == 0 || s.y.BitLen() <= 1 {
		return declined()
	}
	t.Blocked(func() { s.result.Exp(&s.x, &s.y, &s.modulus) })
	digits := t.NewPrimitiveArray('I', 2*len(s.result.Bits()))
	writeMagnitude(heap.Elements[uint32](digits.Ref()), s.result.Bits())
	return t.New(bigIntegerClass, "(I[I)V", env.Int(1), digits).Value(), true
}

// readMagnitude sets n from 32-bit digits, the most significant first.
func readMagnitude(n *big.Int, digits []uint32) *big.Int {
	return n.SetBits(appendWords(slices.Grow(n.Bits()[:0], (len(digits)+1)/2), digits))
}

func appendWords(words []big.Word, digits []uint32) []big.Word {
	for ; len(digits) >= 2; digits = digits[:len(digits)-2] {
		words = append(words, big.Word(digits[len(digits)-2])<<32|big.Word(digits[len(digits)-1]))
	}
	if len(digits) == 1 {
		words = append(words, big.Word(digits[0]))
	}
	return words
}

func writeMagnitude(digits []uint32, words []big.Word) {
	for ; len(digits) >= 2 && len(words) > 0; digits, words = digits[:len(digits)-2], words[1:] {
		digits[len(digits)-2], digits[len(digits)-1] = uint32(words[0]>>32), uint32(words[0])
	}
	clear(digits)
	if len(digits) == 1 && len(words) > 0 {
		digits[0] = uint32(words[0])
	}
}

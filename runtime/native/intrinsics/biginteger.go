package intrinsics

import (
	"math/big"
	"slices"
	"sync"

	"govm/gc/heap"
	"govm/runtime/env"
)

const bigIntegerClass = "java/math/BigInteger"

var (
	magnitude = env.RefField{Class: bigIntegerClass, Name: "mag"}
	idleSums  pool[sum]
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
	const mostWork = 1 << 24 // a few milliseconds
	length := x.length + y.length
	if x.length <= 0 || y.length <= 0 || x.length*y.length > mostWork {
		return declined()
	}
	if product.IsNull() || product.Ref().Length() < length {
		product = t.NewPrimitiveArray('I', length)
	}
	s := idleSums.get()
	first := readMagnitude(&s.x, x.all())
	second := first
	if y != x {
		second = readMagnitude(&s.y, y.all())
	}
	writeMagnitude(heap.Elements[uint32](product.Ref())[:length], s.result.Mul(first, second))
	idleSums.put(s)
	return product.Value(), true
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
	writeMagnitude(heap.Elements[uint32](digits.Ref()), &s.result)
	return t.New(bigIntegerClass, "(I[I)V", env.Int(1), digits).Value(), true
}

// readMagnitude sets n from 32-bit digits, the most significant first.
func readMagnitude(n *big.Int, digits []uint32) *big.Int {
	words := slices.Grow(n.Bits()[:0], (len(digits)+1)/2)
	for ; len(digits) >= 2; digits = digits[:len(digits)-2] {
		words = append(words, big.Word(digits[len(digits)-2])<<32|big.Word(digits[len(digits)-1]))
	}
	if len(digits) == 1 {
		words = append(words, big.Word(digits[0]))
	}
	return n.SetBits(words)
}

func writeMagnitude(digits []uint32, n *big.Int) {
	words := n.Bits()
	used := min(len(digits), 2*len(words))
	clear(digits[:len(digits)-used])
	for i := range used {
		digits[len(digits)-1-i] = uint32(words[i/2] >> (i % 2 * 32))
	}
}

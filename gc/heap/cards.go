package heap

import (
	"bytes"
	"unsafe"
)

// CardSize is how many bytes of heap one card stands for.
const CardSize = 1 << CardShift

// starts is the block offset table: for each card, the object that covers its first byte. It is kept for every
// space whose cards are scanned.
var starts []Ref

// RecordStart notes that one object fills the range.
func RecordStart(from, to Addr) {
	for card := (from + CardSize - 1) >> CardShift; card<<CardShift < to; card++ {
		starts[card] = from.Ref()
	}
}

// CrossesCard reports whether RecordStart has anything to note for the range.
func CrossesCard(from, to Addr) bool { return (from-1)^(to-1) >= CardSize }

// CardOwner returns the object that covers the first byte of a's card.
func CardOwner(a Addr) Ref { return starts[a>>CardShift] }

// Cards views the cards of a span.
func (s Span) Cards() []byte {
	return unsafe.Slice(memory.Card(s.Start), (s.End+CardSize-1)>>CardShift-s.Start>>CardShift)
}

// NextDirty returns the first run of dirty cards in a span that starts at a card's start, or an empty span.
func (s Span) NextDirty() Span {
	if s.Start >= s.End {
		return Span{}
	}
	cards := s.Cards()
	first := bytes.IndexByte(cards, CardDirty)
	if first < 0 {
		return Span{}
	}
	last := first + 1
	for last < len(cards) && cards[last] == CardDirty {
		last++
	}
	return Span{s.Start + Addr(first)<<CardShift, min(s.Start+Addr(last)<<CardShift, s.End)}
}

package cms

import (
	"bytes"
	"encoding/binary"

	"govm/gc/heap"
)

const (
	// cardPrecleaned is a dirty card that the marker has rescanned since the last store. Young
	// collections still need it.
	cardPrecleaned = heap.CardDirty << 1
	// stripeSize is how much heap is rescanned in one step.
	stripeSize = 128 << 10
)

// oldCards returns the used part of the old generation, rounded up to whole words of cards.
func (c *collector) oldCards() heap.Span {
	return heap.Span{Start: c.Old.Range.Start, End: heap.AlignUp(c.Old.Top(), heap.PageStep)}
}

func firstStripe(s heap.Span) heap.Span {
	return heap.Span{Start: s.Start, End: min(s.Start+stripeSize, s.End)}
}

func (c *collector) modifiedCards(s heap.Span) []byte {
	return c.modified[(s.Start-c.Old.Range.Start)/heap.CardSize:][:s.Size()/heap.CardSize]
}

// foldCards makes the precleaned cards dirty again. Before a young collection it notes all of them as modified,
// since that may clean any, and point its slots to promoted objects.
func (c *collector) foldCards(note bool) {
	const lowBits = 0x0101010101010101
	span, order := c.oldCards(), binary.NativeEndian
	cards, modified := span.Cards(), c.modifiedCards(span)
	for i := 0; i < len(cards); i += 8 {
		word := order.Uint64(cards[i:])
		if word == 0 {
			continue
		}
		word = (word | word>>1) & lowBits
		order.PutUint64(cards[i:], word)
		if note {
			order.PutUint64(modified[i:], order.Uint64(modified[i:])|word)
		}
	}
}

// rescan queues the slots on a stripe's dirty and modified cards, and returns the number of those cards.
func (c *collector) rescan(worker int, stripe heap.Span) (count int) {
	cards, modified := stripe.Cards(), c.modifiedCards(stripe)
	if first := bytes.IndexByte(cards, heap.CardDirty); first >= 0 {
		for i := first; i < len(cards); i++ {
			if cards[i] == heap.CardDirty {
				cards[i], modified[i] = cardPrecleaned, 1
			}
		}
		heap.FullFence() // a store whose card was overwritten just now must be seen below
	}
	for end := 0; ; {
		gap := bytes.IndexByte(modified[end:], 1)
		if gap < 0 {
			return count
		}
		first := end + gap
		for end = first; end < len(modified) && modified[end] != 0; end++ {
			modified[end] = 0
		}
		count += end - first
		c.marker.Rescan(worker, heap.Span{
			Start: stripe.Start + heap.Addr(first)*heap.CardSize, End: stripe.Start + heap.Addr(end)*heap.CardSize,
		})
	}
}

// cardRescan is the remark's job for the gang.
type cardRescan collector

// Work is one worker's share.
func (job *cardRescan) Work(worker int) {
	c := (*collector)(job)
	for all := c.oldCards(); ; {
		start := all.Start + heap.Addr(c.nextStripe.Add(stripeSize)-stripeSize)
		if start >= all.End {
			return
		}
		c.rescan(worker, firstStripe(heap.Span{Start: start, End: all.End}))
	}
}

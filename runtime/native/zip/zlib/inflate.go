package zlib

import (
	"encoding/binary"
	"hash/adler32"
	"math/bits"

	"govm/runtime/native/kernel/checksum"
)

const (
	maxMatch = 258
	// historySize is how far the history grows before its last window slides to the front.
	historySize = 3 * windowSize
	// overshoot covers what one round of the fast loop writes past its limit.
	overshoot = maxMatch + 64
)

type inflateState uint8

const (
	atStreamHeader inflateState = iota
	atDictionaryID
	atDictionary
	atBlockHeader
	atStoredHeader
	inStoredBlock
	atCodeCounts
	inHeaderCode
	inCodeLengths
	inCodedBlock
	atTrailer
	atEnd
)

// Inflater decompresses one stream at a time. Call Reset before the first use.
//
// It decodes into its own history and copies from there, so the inner loop may write whole words and overrun by
// a match, and the caller's buffer is never touched past what is reported. Each item of input (a header, a literal,
// a match) is taken whole or not at all, so resuming needs no state within an item.
type Inflater struct {
	in []byte // this call's input
	inflateProgress
	*workspace // nil between streams, since programs keep many idle inflaters and forget to end others
}

// workspace is the 120 KB that a stream needs while it is under way.
type workspace struct {
	codeLengths [lengthSymbols + distanceSymbols]uint8
	hasFixed    bool // the tables hold the fixed code
	lengths     [lengthTableSize]entry
	distances   [distanceTableSize]entry
	history     [historySize + overshoot]byte
}

var idleWorkspaces pool[workspace]

func (z *Inflater) takeWorkspace() {
	if z.workspace == nil {
		z.workspace = idleWorkspaces.get()
		if z.workspace == nil {
			z.workspace = new(workspace)
		}
	}
}

func (z *Inflater) dropWorkspace() {
	if z.workspace != nil {
		idleWorkspaces.put(z.workspace)
	}
	z.workspace = nil
	z.decoded = 0
	z.delivered = 0
}

type inflateProgress struct {
	read      int    // how much of this call's input is in bits, or used
	bits      uint64 // input not yet used; zero above bitCount
	bitCount  uint
	decoded   int // the end of the history
	delivered int // how much of the history the caller has had
	state     inflateState
	raw       bool
	lastBlock bool
	adler     uint32
	fault     Error

	storedLeft                              int
	lengthCount, distanceCount, headerCount int
	lengthsRead                             int
}

// Reset starts a new stream: bare deflate blocks if raw, else with zlib's header and trailer.
func (z *Inflater) Reset(raw bool) {
	z.dropWorkspace()
	z.inflateProgress = inflateProgress{raw: raw, adler: 1}
	if raw {
		z.state = atBlockHeader
	}
}

// Raw reports how the stream was started.
func (z *Inflater) Raw() bool { return z.raw }

// Finished reports whether the whole stream has been delivered.
func (z *Inflater) Finished() bool { return z.state == atEnd }

// NeedsDictionary reports whether the stream waits for the dictionary whose sum is Adler.
func (z *Inflater) NeedsDictionary() bool { return z.state == atDictionary }

// Adler returns the sum of the output so far; 1 for a raw stream.
func (z *Inflater) Adler() uint32 { return z.adler }

// SetDictionary adds dictionary to the history. A raw stream takes one at any point.
func (z *Inflater) SetDictionary(dictionary []byte) error {
	if !z.raw {
		if z.state != atDictionary || adler32.Checksum(dictionary) != z.adler {
			return ErrDictionary
		}
		z.state, z.adler = atBlockHeader, 1
	}
	if z.delivered != z.decoded {
		return ErrDictionary
	}
	z.takeWorkspace()
	z.slide()
	z.decoded += copy(z.history[z.decoded:], dictionary[max(0, len(dictionary)-windowSize):])
	z.delivered = z.decoded
	return nil
}

func (z *Inflater) slide() {
	if z.decoded > windowSize {
		z.decoded = copy(z.history[:], z.history[z.decoded-windowSize:z.decoded])
		z.delivered = z.decoded
	}
}

// Inflate goes as far as in and out allow, and never reads past the stream's end.
// The counts hold when it fails too, and a failure lasts until Reset.
func (z *Inflater) Inflate(out, in []byte) (written, read int, err error) {
	z.takeWorkspace()
	z.in, z.read = in, 0
	starved := false
	for stopped := false; ; {
		written += z.deliver(out[written:])
		if stopped || z.delivered < z.decoded || z.fault != "" {
			break
		}
		if z.decoded >= historySize {
			z.slide()
		}
		before, state := z.decoded, z.state
		starved = !z.advance(min(z.decoded+len(out)-written, historySize))
		stopped = starved || z.decoded == before && z.state == state
	}
	if !starved {
		z.unread()
	}
	z.in = nil
	if z.fault != "" && z.delivered == z.decoded {
		err = z.fault
	}
	if z.Finished() {
		z.dropWorkspace()
	}
	return written, z.read, err
}

func (z *Inflater) deliver(out []byte) int {
	fresh := z.history[z.delivered:z.decoded]
	n := copy(out, fresh)
	if !z.raw && n > 0 {
		z.adler = checksum.Adler32(z.adler, fresh[:n])
	}
	z.delivered += n
	return n
}

// has tops up the bit buffer and reports whether it holds n bits, 56 at most.
func (z *Inflater) has(n uint) bool {
	if z.bitCount >= n {
		return true
	}
	if len(z.in)-z.read >= 8 {
		z.bits |= binary.LittleEndian.Uint64(z.in[z.read:]) << (z.bitCount & 63)
		z.read += int(63-z.bitCount) >> 3
		z.bitCount |= 56
		z.bits &= 1<<(z.bitCount&63) - 1
		return true
	}
	for ; z.bitCount < 56 && z.read < len(z.in); z.read++ {
		z.bits |= uint64(z.in[z.read]) << z.bitCount
		z.bitCount += 8
	}
	return z.bitCount >= n
}

func (z *Inflater) take(n uint) uint32 {
	taken := uint32(z.bits & (1<<(n&63) - 1))
	z.bits >>= n & 63
	z.bitCount -= n
	return taken
}

// unread gives back the whole bytes that the bit buffer took from this call's input ahead of need.
func (z *Inflater) unread() {
	n := min(int(z.bitCount/8), z.read)
	z.read -= n
	z.bitCount -= uint(n) * 8
	z.bits &= 1<<z.bitCount - 1
}

// fail records a fault. Like every step that was not short of input, it returns true.
func (z *Inflater) fail(fault Error) bool {
	z.fault = fault
	return true
}

// advance works within one state until the history reaches limit. It returns false if the input ran out.
func (z *Inflater) advance(limit int) bool {
	switch z.state {
	case atStreamHeader:
		return z.has(16) && z.streamHeader()
	case atDictionaryID:
		if !z.has(32) {
			return false
		}
		z.adler, z.state = bits.ReverseBytes32(z.take(32)), atDictionary
	case atBlockHeader:
		return z.has(3) && z.blockHeader()
	case atStoredHeader:
		return z.has(32) && z.storedHeader()
	case inStoredBlock:
		z.copyStored(limit)
	case atCodeCounts:
		return z.has(14) && z.codeCounts()
	case inHeaderCode:
		return z.headerCode()
	case inCodeLengths:
		return z.readCodeLengths()
	case inCodedBlock:
		return z.decodeBlock(limit)
	case atTrailer:
		return z.trailer()
	}
	return true
}

func (z *Inflater) streamHeader() bool {
	method, flags := z.take(8), z.take(8)
	switch {
	case (method<<8|flags)%headerModulus != 0:
		return z.fail("incorrect header check")
	case method&15 != methodDeflate:
		return z.fail("unknown compression method")
	case method>>4+8 > maxWindowBits:
		return z.fail("invalid window size")
	case flags&flagDict != 0:
		z.state = atDictionaryID
	default:
		z.state = atBlockHeader
	}
	return true
}

func (z *Inflater) trailer() bool {
	z.take(z.bitCount % 8)
	if !z.raw {
		if !z.has(32) {
			return false
		}
		if bits.ReverseBytes32(z.take(32)) != z.adler {
			return z.fail("incorrect data check")
		}
	}
	z.state = atEnd
	return true
}

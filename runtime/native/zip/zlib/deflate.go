package zlib

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"

	"github.com/klauspost/compress/flate"

	"govm/runtime/native/kernel/checksum"
)

// Flush says how much of the input so far must reach the output. The values are zlib's.
type Flush int

// The flush modes.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2
	FullFlush Flush = 3
	Finish    Flush = 4
)

// The settings that have a meaning of their own.
const (
	DefaultLevel = -1
	HuffmanOnly  = 2
)

// ErrSettings reports a level or a strategy that is out of range.
const ErrSettings Error = "invalid level or strategy"

const (
	// feedSize bounds the output that waits for the caller.
	feedSize = 64 << 10
	// The compressor's fast levels look for no matches in a stream shorter than shortStream, so such a stream
	// is held back and compressed at thoroughLevel.
	shortStream   = 128
	thoroughLevel = 7
)

// idleCompressors keeps compressors by level, since each is about a megabyte.
var idleCompressors [flate.BestCompression - flate.HuffmanOnly + 1]pool[flate.Writer]

// Deflater compresses one stream at a time. Its output is valid deflate, but not the bytes that zlib would choose.
type Deflater struct {
	level, strategy int
	raw             bool

	compressor      *flate.Writer // nil until there is enough to compress, and after the history is dropped
	compressorLevel int
	held            []byte // input that no compressor has had
	dictionary      []byte
	pending         bytes.Buffer

	adler         uint32
	hasDictionary bool
	started       bool
	flushed       Flush // the strongest flush since the last input
	unflushed     bool
}

// NewDeflater starts a stream: bare deflate blocks if raw, else with zlib's header and trailer.
func NewDeflater(level, strategy int, raw bool) (*Deflater, error) {
	z := &Deflater{raw: raw, adler: 1}
	_, _, _, err := z.Configure(nil, nil, level, strategy)
	return z, err
}

// Reset starts a new stream with the same settings, and lets go of the compressor.
func (z *Deflater) Reset() {
	z.dropHistory()
	z.pending.Reset()
	*z = Deflater{level: z.level, strategy: z.strategy, raw: z.raw, pending: z.pending, adler: 1}
}

// Finished reports whether the whole stream has been delivered.
func (z *Deflater) Finished() bool { return z.flushed == Finish && z.pending.Len() == 0 }

// Adler returns the sum of the input so far, or of the dictionary before any input; 1 for a raw stream.
func (z *Deflater) Adler() uint32 { return z.adler }

// SetDictionary presets the history: at the start of a stream or, in a raw stream, after a flush.
func (z *Deflater) SetDictionary(dictionary []byte) error {
	if z.unflushed || z.started && !z.raw {
		return ErrDictionary
	}
	if !z.raw {
		z.adler = checksum.Adler32(z.adler, dictionary)
	}
	earlier := z.dictionary
	z.dropHistory()
	tail := dictionary[max(0, len(dictionary)-windowSize):]
	z.dictionary = append(earlier, tail...) //nolint:gocritic // dictionaries add up
	z.hasDictionary = z.hasDictionary || len(dictionary) > 0
	return nil
}

func actualLevel(level int) int {
	if level == DefaultLevel {
		return 6
	}
	return level
}

// IsChange reports whether the stream has begun with other settings.
func (z *Deflater) IsChange(level, strategy int) bool {
	return z.started && (actualLevel(level) != z.level || strategy != z.strategy)
}

// Configure changes the settings. If the stream has begun, in is first compressed with the old ones;
// done is false if out was too small for that, and the call must be repeated.
func (z *Deflater) Configure(out, in []byte, level, strategy int) (written, read int, done bool, err error) {
	level = actualLevel(level)
	if level < 0 || level > flate.BestCompression || strategy < 0 || strategy > HuffmanOnly {
		return 0, 0, false, ErrSettings
	}
	if z.IsChange(level, strategy) {
		written, read = z.Deflate(out, in, NoFlush)
		if read < len(in) && z.flushed != Finish {
			return written, read, false, nil
		}
		if z.unflushed {
			z.flush(FullFlush)
			written += z.deliver(out[written:])
		}
		if z.compressor != nil {
			z.dropHistory()
		}
	}
	z.level, z.strategy = level, strategy
	return written, read, true, nil
}

// Deflate goes as far as in and out allow. A flush is complete once a call does not fill out.
func (z *Deflater) Deflate(out, in []byte, flush Flush) (written, read int) {
	if len(out) == 0 {
		return 0, 0
	}
	if !z.started {
		z.start()
	}
	for {
		written += z.deliver(out[written:])
		switch {
		case z.pending.Len() > 0 || z.flushed == Finish:
			return written, read
		case read < len(in):
			chunk := in[read:min(len(in), read+feedSize)]
			z.feed(chunk)
			read += len(chunk)
		case flush > z.flushed:
			z.flush(flush)
		default:
			return written, read
		}
	}
}

func (z *Deflater) deliver(out []byte) int { return copy(out, z.pending.Next(len(out))) }

func (z *Deflater) start() {
	z.started = true
	if z.raw {
		return
	}
	header := uint16((maxWindowBits-8)<<4|methodDeflate) << 8
	if z.strategy != HuffmanOnly {
		header |= [...]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[z.level] << 6
	}
	if z.hasDictionary {
		header |= flagDict
	}
	header += headerModulus - header%headerModulus
	z.pending.Write(binary.BigEndian.AppendUint16(z.pending.AvailableBuffer(), header))
	if z.hasDictionary {
		z.writeAdler()
	}
	z.adler = adler32.Checksum(nil)
}

func (z *Deflater) writeAdler() {
	z.pending.Write(binary.BigEndian.AppendUint32(z.pending.AvailableBuffer(), z.adler))
}

// The compressor's only errors are its writer's, and a bytes.Buffer has none.

func (z *Deflater) feed(chunk []byte) {
	z.flushed, z.unflushed = NoFlush, true
	if !z.raw {
		z.adler = checksum.Adler32(z.adler, chunk)
	}
	if z.compressor == nil && len(z.held)+len(chunk) < shortStream {
		z.held = append(z.held, chunk...)
		return
	}
	z.needCompressor(z.level)
	_, _ = z.compressor.Write(chunk)
}

func (z *Deflater) flush(flush Flush) {
	z.flushed, z.unflushed = flush, false
	if flush == Finish {
		z.needCompressor(max(z.level, min(z.level, 1)*thoroughLevel))
		_ = z.compressor.Close()
		if !z.raw {
			z.writeAdler()
		}
	} else {
		z.needCompressor(z.level)
		_ = z.compressor.Flush()
	}
	if flush != SyncFlush {
		z.dropHistory()
	}
}

func (z *Deflater) needCompressor(level int) {
	if z.compressor != nil {
		return
	}
	if z.strategy == HuffmanOnly && level != flate.NoCompression {
		level = flate.HuffmanOnly
	}
	z.compressorLevel = level
	z.compressor = idleCompressors[level-flate.HuffmanOnly].get()
	if z.compressor == nil {
		z.compressor, _ = flate.NewWriter(nil, level)
	}
	z.compressor.ResetDict(&z.pending, z.dictionary)
	_, _ = z.compressor.Write(z.held)
	z.held, z.dictionary = z.held[:0], nil
}

func (z *Deflater) dropHistory() {
	if z.compressor != nil {
		idleCompressors[z.compressorLevel-flate.HuffmanOnly].put(z.compressor)
	}
	z.compressor, z.dictionary = nil, nil
}

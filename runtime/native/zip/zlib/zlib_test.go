package zlib

import (
	"bytes"
	"compress/flate"
	stdzlib "compress/zlib"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

// sample mixes skewed literals, which get long codes, with matches at every distance.
func sample(t *rapid.T, label string) []byte {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, label+" seed"), 0))
	size := random.IntN(rapid.SampledFrom([]int{1, 200, 5000, 250_000}).Draw(t, label+" size"))
	matchEvery, spread := 1+random.IntN(40), 1+random.Float64()*60
	var data []byte
	for len(data) < size {
		if len(data) == 0 || random.IntN(matchEvery) != 0 {
			data = append(data, byte(int(random.ExpFloat64()*spread)))
			continue
		}
		distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
		for range 3 + random.IntN(1<<random.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data
}

func pieceSize(t *rapid.T, label string) int {
	return rapid.SampledFrom([]int{1, 3, 17, 512, 8192, 1 << 20}).Draw(t, label)
}

// inflateInPieces stops at the end, at a fault, or when the input is used up.
func inflateInPieces(z *Inflater, stream, dictionary []byte, inSize, outSize int) (data, rest []byte, err error) {
	out := make([]byte, outSize)
	for !z.Finished() {
		written, read, err := z.Inflate(out, stream[:min(inSize, len(stream))])
		data, stream = append(data, out[:written]...), stream[read:]
		if err == nil && z.NeedsDictionary() {
			err = z.SetDictionary(dictionary)
		} else if err == nil && written+read == 0 && !z.Finished() {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return data, stream, err
		}
	}
	return data, stream, nil
}

func newInflater(raw bool) *Inflater {
	z := new(Inflater)
	z.Reset(raw)
	return z
}

func TestInflateStopsAtTheEndWhateverThePieces(t *testing.T) {
	z := new(Inflater)
	rapid.Check(t, func(t *rapid.T) {
		data := sample(t, "data")
		raw := rapid.Bool().Draw(t, "raw")
		level := rapid.IntRange(-2, 9).Draw(t, "level")
		var dictionary []byte
		if level > 1 && rapid.Bool().Draw(t, "dictionary") {
			dictionary = data[len(data)/2:]
		}
		var stream bytes.Buffer
		var w interface {
			io.WriteCloser
			Flush() error
		}
		z.Reset(raw)
		if raw {
			w, _ = flate.NewWriterDict(&stream, level, dictionary)
			_ = z.SetDictionary(dictionary)
		} else {
			w, _ = stdzlib.NewWriterLevelDict(&stream, level, dictionary)
		}
		cut := rapid.IntRange(0, len(data)).Draw(t, "cut")
		_, _ = w.Write(data[:cut])
		_ = w.Flush()
		_, _ = w.Write(data[cut:])
		_ = w.Close()
		want := data
		if dictionary != nil { // Go's writer can repeat the dictionary in a stored block, so its reader is the judge
			header := map[bool]int{false: 6}[raw]
			want, _ = io.ReadAll(flate.NewReaderDict(bytes.NewReader(stream.Bytes()[header:]), dictionary))
			if !bytes.Equal(want, data) {
				t.Skip()
			}
		}
		after := rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "after")
		stream.Write(after)

		got, rest, err := inflateInPieces(z, stream.Bytes(), dictionary, pieceSize(t, "in"), pieceSize(t, "out"))
		if err != nil || !bytes.Equal(got, want) || !bytes.Equal(rest, after) {
			t.Fatalf("got %d of %d bytes, left %d of %d, error %v", len(got), len(want), len(rest), len(after), err)
		}
	})
}

func TestInflateFinishesInABufferOfTheExactSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := sample(t, "data")
		spare := rapid.IntRange(0, 30).Draw(t, "spare")
		out, z := bytes.Repeat([]byte{0xee}, len(data)+spare), newInflater(false)
		written, _, err := z.Inflate(out, compressed(data))
		isRestUntouched := bytes.Count(out[written:], []byte{0xee}) == spare
		if err != nil || !z.Finished() || !bytes.Equal(out[:written], data) || !isRestUntouched {
			t.Fatalf("wrote %d of %d, finished %v, error %v, then %x",
				written, len(data), z.Finished(), err, out[written:])
		}
	})
}

func compressed(data []byte) []byte {
	var stream bytes.Buffer
	w := stdzlib.NewWriter(&stream)
	_, _ = w.Write(data)
	_ = w.Close()
	return stream.Bytes()
}

var damagedStreams = map[Error]string{
	"incorrect header check":               "7800",
	"unknown compression method":           "7785",
	"invalid window size":                  "881c",
	"invalid block type":                   "789c06",
	"invalid stored block lengths":         "789c0000000000",
	"too many length or distance symbols":  "789cfc0000",
	"invalid code lengths set":             "789c0400feff",
	"invalid bit length repeat":            "789c0400244900",
	"invalid code -- missing end-of-block": "789c040024e9ff6d",
	"invalid literal/lengths set":          "789c048049922449922471ffff931100",
	"invalid distances set":                "789c04804992244992240fb4ffffc384",
	"invalid literal/length code":          "789c04c08108000000002" + "07feb0b0000",
	"invalid distance code":                "789c027effff",
	"invalid distance too far back":        "789c0cc0810000000000" + "90ff6b0400",
	"incorrect data check":                 "789c63000000010002",
}

func TestFaultsHaveZlibsMessages(t *testing.T) {
	for want, text := range damagedStreams {
		stream, _ := hex.DecodeString(text)
		for _, inSize := range []int{1, 100} {
			_, _, err := inflateInPieces(newInflater(false), append(stream, make([]byte, 40)...), nil, inSize, 100)
			if !errors.Is(err, want) {
				t.Errorf("%s in pieces of %d: got %v, want %v", text, inSize, err, want)
			}
		}
	}
}

func FuzzInflate(f *testing.F) {
	for _, text := range damagedStreams {
		stream, _ := hex.DecodeString(text)
		f.Add(stream[2:], uint8(1))
	}
	source, _ := os.ReadFile("symbols.go")
	f.Add(compressed(source)[2:], uint8(200))
	z := new(Inflater)
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		z.Reset(true)
		got, _, err := inflateInPieces(z, stream, nil, 1+int(piece), 1+3*int(piece))
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(stream)))
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes and %v, want %d and %v", len(got), err, len(want), wantErr)
		}
	})
}

func TestDeflateThroughFlushesAndChangesOfSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		levels, strategies := rapid.IntRange(-1, 9), rapid.IntRange(0, 2)
		raw, dictionary := rapid.Bool().Draw(t, "raw"), sample(t, "dictionary")
		z, _ := NewDeflater(levels.Draw(t, "level"), strategies.Draw(t, "strategy"), raw)
		if err := z.SetDictionary(dictionary); err != nil {
			t.Fatal(err)
		}
		var data, stream []byte
		out := make([]byte, pieceSize(t, "out"))
		check := func(stream, dictionary, want []byte, raw bool) {
			inflater := newInflater(raw)
			if raw {
				_ = inflater.SetDictionary(dictionary)
			}
			got, _, err := inflateInPieces(inflater, stream, dictionary, 4096, 4096)
			if !bytes.Equal(got, want) || (err == nil) != z.Finished() {
				t.Fatalf("got %d of %d bytes, error %v", len(got), len(want), err)
			}
		}
		restartIn, restartOut := -1, -1
		flushes := rapid.SliceOfN(rapid.SampledFrom([]Flush{NoFlush, SyncFlush, FullFlush}), 0, 3).Draw(t, "flushes")
		for _, flush := range append(flushes, Finish) {
			in := sample(t, "data")
			if rapid.Bool().Draw(t, "like the dictionary") {
				in = dictionary[len(dictionary)/2:]
			}
			data = append(data, in...)
			level, strategy := levels.Draw(t, "level"), strategies.Draw(t, "strategy")
			for done := rapid.Bool().Draw(t, "keep settings"); !done; {
				var written, read int
				written, read, done, _ = z.Configure(out, in, level, strategy)
				stream, in = append(stream, out[:written]...), in[read:]
			}
			for full := true; full; {
				written, read := z.Deflate(out, in, flush)
				stream = append(stream, out[:written]...)
				in = in[read:]
				full = written == len(out)
			}
			if flush != NoFlush {
				check(stream, dictionary, data, raw)
			}
			if flush == FullFlush {
				restartIn, restartOut = len(data), len(stream)
			}
		}
		if restartIn >= 0 {
			check(stream[restartOut:], nil, data[restartIn:], true)
		}
	})
}

func TestShortStreamsShrink(t *testing.T) {
	z, _ := NewDeflater(DefaultLevel, 0, false)
	written, _ := z.Deflate(make([]byte, 100), bytes.Repeat([]byte("blah"), 25), Finish)
	if written > 30 || !z.Finished() {
		t.Errorf("100 repetitive bytes became %d", written)
	}
}

// BenchmarkInflate uses the piece sizes of a jar's reader, on the file that INFLATE_SAMPLE names or on Go source.
func BenchmarkInflate(b *testing.B) {
	data, _ := os.ReadFile(os.Getenv("INFLATE_SAMPLE"))
	if data == nil {
		sources, _ := filepath.Glob("../../../*/*.go")
		for _, path := range sources {
			source, _ := os.ReadFile(path)
			data = append(data, source...)
		}
	}
	stream := compressed(data)[2:]
	out := make([]byte, 8192)
	z := new(Inflater)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		z.Reset(true)
		for in := stream; !z.Finished(); {
			_, read, _ := z.Inflate(out, in[:min(len(in), 8192)])
			in = in[read:]
		}
	}
}

func TestAFinishedInflaterHoldsNoWorkspace(t *testing.T) {
	storedAB := []byte{1, 2, 0, 0xFD, 0xFF, 'a', 'b'}
	var z Inflater
	z.Reset(true)
	out := make([]byte, 4)
	if written, _, err := z.Inflate(out, storedAB); err != nil || string(out[:written]) != "ab" || z.workspace != nil {
		t.Fatalf("got %q, %v, and workspace %p", out[:written], err, z.workspace)
	}
	if written, read, err := z.Inflate(out, storedAB); written != 0 || read != 0 || err != nil || !z.Finished() {
		t.Errorf("after the end: wrote %d, read %d, %v", written, read, err)
	}
}

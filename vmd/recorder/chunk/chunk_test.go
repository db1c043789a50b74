package chunk

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"govm/internal/must"
	"govm/vmd/recorder/schema"
)

func TestSizesCountThemselves(t *testing.T) {
	for _, around := range []int{1 << 7, 1 << 14, 1 << 21} {
		for length := around - 5; length < around+2; length++ {
			sized := appendSized(nil, make([]byte, length))
			if size, _ := binary.Uvarint(sized); int(size) != len(sized) {
				t.Errorf("%d bytes are said to be %d", len(sized), size)
			}
		}
	}
}

func TestEachChunkHasItsConstantsOnce(t *testing.T) {
	name := &Constant{Type: schema.Symbol, Key: 1}
	name.Text("the name")
	class := &Constant{Type: schema.Class, Key: 2}
	class.Ref(name)
	for range 2 {
		path := filepath.Join(t.TempDir(), "chunk.jfr")
		f := must.Get(Create(path, Moment{}))
		for range 2 {
			s := &Segment{Number: class.lastSegment + 1}
			s.Add(new(Record).Int(int(schema.ClassUnload)).Ref(class))
			must.Succeed(f.Write(s))
			must.Succeed(f.Flush(Moment{}, Metadata{Version: 1}))
		}
		must.Succeed(f.Finish(Moment{}, Metadata{Version: 1}))
		data := must.Get(os.ReadFile(path))
		if count := bytes.Count(data, []byte("the name")); count != 1 {
			t.Errorf("the name is there %d times", count)
		}
		if !bytes.HasSuffix(data, data[:headerSize]) {
			t.Error("the chunk does not end with its header")
		}
	}
}

func TestAbandonKeepsWhatWasFlushed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chunk.jfr")
	f := must.Get(Create(path, Moment{}))
	must.Succeed(f.Flush(Moment{}, Metadata{Version: 1}))
	flushed := f.Size()
	must.Succeed(f.Write(&Segment{events: make([]byte, 100)}))
	f.Abandon()
	data := must.Get(os.ReadFile(path))
	size := int64(binary.BigEndian.Uint64(data[8:]))
	if size != flushed || int64(len(data)) != flushed || data[stateAt] != finished {
		t.Errorf("%d of %d bytes are left; the header says %d, state %d", len(data), flushed, size, data[stateAt])
	}
}

package perfdata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	pb "govm/proto/govmv1"
)

// ErrNotReady means that the VM has not yet published its counters.
var ErrNotReady = errors.New("the counters are not ready yet")

// ErrDamaged is wrapped by every error about the content of a counter file.
var ErrDamaged = errors.New("damaged counter file")

// Read takes one sample. It copies rather than maps, so a file that shrinks is an error and not
// a fault. A copy can tear a value that is being written, so it repeats until two copies agree.
// Size is that of the file, or 0 if it is not known.
func Read(source io.ReaderAt, size int64) (*pb.Counters, error) {
	var previous, current []byte
	for range 1000 {
		var err error
		if current, err = copyUsed(source, current); err != nil {
			return nil, err
		}
		if bytes.Equal(previous, current) {
			return parse(current, size)
		}
		previous, current = current, previous
	}
	return nil, fmt.Errorf("%w: it never holds still", ErrDamaged)
}

func copyUsed(source io.ReaderAt, buffer []byte) ([]byte, error) {
	header := make([]byte, headerSize)
	if err := fill(source, header); err != nil {
		return nil, err
	}
	_, used, err := parseHeader(header)
	if err != nil {
		return nil, err
	}
	if len(buffer) != used {
		buffer = make([]byte, used)
	}
	return buffer, fill(source, buffer)
}

func fill(source io.ReaderAt, buffer []byte) error {
	n, err := source.ReadAt(buffer, 0)
	switch {
	case n == len(buffer):
		return nil
	case errors.Is(err, io.EOF):
		return fmt.Errorf("%w: it ends after %d bytes", ErrDamaged, n)
	}
	return err
}

func parseHeader(data []byte) (order binary.ByteOrder, used int, err error) {
	switch {
	case len(data) < headerSize:
		return nil, 0, fmt.Errorf("%w: it ends after %d bytes", ErrDamaged, len(data))
	case string(data[:4]) == "\x00\x00\x00\x00":
		return nil, 0, ErrNotReady
	case string(data[:4]) != Magic || data[headerOrder] > 1:
		return nil, 0, fmt.Errorf("%w: it is not in the hsperfdata format", ErrDamaged)
	case data[headerAccessible] == 0:
		return nil, 0, ErrNotReady
	case data[headerMajor] != majorVersion:
		return nil, 0, fmt.Errorf("%w: format version %d is not known", ErrDamaged, data[headerMajor])
	}
	order = binary.BigEndian
	if data[headerOrder] == 1 {
		order = binary.LittleEndian
	}
	used = int(order.Uint32(data[headerUsed:]))
	if used < headerSize || used > maxSize {
		return nil, 0, fmt.Errorf("%w: it claims to hold %d bytes", ErrDamaged, used)
	}
	return order, used, nil
}

// parse decodes the content of a counter file. As in the JDK, the header's figures follow as sun.perfdata.*.
func parse(data []byte, size int64) (*pb.Counters, error) {
	order, used, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	first := int(order.Uint32(data[headerFirst:]))
	if used > len(data) || first < headerSize || first > used {
		return nil, fmt.Errorf("%w: its entries lie outside it", ErrDamaged)
	}
	sample := &pb.Counters{}
	rest := data[first:used]
	for i := range order.Uint32(data[headerCount:]) {
		counter, length := parseEntry(rest, order)
		if counter == nil {
			if length == 0 && len(rest) >= entrySize && order.Uint32(rest) == 0 {
				return nil, ErrNotReady // HotSpot counts an entry before it writes it
			}
			return nil, fmt.Errorf("%w: entry %d is malformed", ErrDamaged, i)
		}
		sample.Counters = append(sample.Counters, counter)
		rest = rest[length:]
	}
	add := func(name string, units pb.Counter_Units, variability pb.Counter_Variability, value int64) {
		sample.Counters = append(sample.Counters,
			&pb.Counter{
				Name: "sun.perfdata." + name, Units: units, Variability: variability,
				Value: &pb.Counter_Number{Number: value},
			})
	}
	add("majorVersion", pb.Counter_NONE, pb.Counter_CONSTANT, majorVersion)
	add("minorVersion", pb.Counter_NONE, pb.Counter_CONSTANT, int64(data[headerMinor]))
	add("used", pb.Counter_BYTES, pb.Counter_MONOTONIC, int64(used))
	add("overflow", pb.Counter_BYTES, pb.Counter_MONOTONIC, int64(order.Uint32(data[headerOverflow:])))
	add("timestamp", pb.Counter_TICKS, pb.Counter_MONOTONIC, int64(order.Uint64(data[headerChanged:])))
	if size > 0 {
		add("size", pb.Counter_BYTES, pb.Counter_MONOTONIC, size)
	}
	return sample, nil
}

// parseEntry returns nil if the entry is malformed.
func parseEntry(data []byte, order binary.ByteOrder) (counter *pb.Counter, length int) {
	if len(data) < entrySize {
		return nil, 0
	}
	field := func(offset int) int { return int(order.Uint32(data[offset:])) }
	length = field(entryLength)
	name := field(entryName)
	vector := field(entryVector)
	value := field(entryData)
	if length > len(data) || length%8 != 0 || name < entrySize || name >= value || value > length ||
		bytes.IndexByte(data[name:value], 0) <= 0 {
		return nil, length
	}
	counter = &pb.Counter{
		Name:        cString(data[name:value]),
		Units:       pb.Counter_Units(data[entryUnits]),
		Variability: pb.Counter_Variability(data[entryVariability]),
		Supported:   data[entryFlags]&1 != 0,
	}
	switch {
	case data[entryType] == typeLong && vector == 0 && value%8 == 0 && value+8 <= length:
		counter.Value = &pb.Counter_Number{Number: int64(order.Uint64(data[value:]))}
	case data[entryType] == typeBytes && vector > 0 && value+vector <= length:
		counter.Value = &pb.Counter_Text{Text: cString(data[value : value+vector])}
	default:
		return nil, length
	}
	return counter, length
}

func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return strings.ToValidUTF8(string(text), "\ufffd")
}

// Index finds the counters of a sample by name.
type Index map[string]*pb.Counter

// NewIndex indexes a sample.
func NewIndex(sample *pb.Counters) Index {
	index := make(Index, len(sample.GetCounters()))
	for _, counter := range sample.GetCounters() {
		index[counter.Name] = counter
	}
	return index
}

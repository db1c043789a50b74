package hprof

import (
	"cmp"
	"encoding/binary"
	"strings"

	pb "govm/proto/govmv1"
)

// Alignment is what every object's size is a multiple of, whatever the VM's own alignment.
const Alignment = 8

// layout is how the VM stored its objects. HPROF does not say, but the constants of Unsafe are in the dump.
type layout struct {
	header, arrayHeader, reference, alignment int64
	// order is that of the bytes in a String of UTF-16.
	order binary.ByteOrder
}

func layoutOf(idSize int64, boot map[string]*Class) layout {
	static := func(class, name string) int64 {
		if c := boot[class]; c != nil {
			for _, f := range c.Statics {
				if f.Name == name && f.Value <= 32 {
					return int64(f.Value)
				}
			}
		}
		return 0
	}
	constant := func(name string, usual int64) int64 {
		return cmp.Or(static("jdk.internal.misc.Unsafe", name), static("sun.misc.Unsafe", name), usual)
	}
	l := layout{
		arrayHeader: constant("ARRAY_BYTE_BASE_OFFSET", 8+idSize),
		reference:   constant("ARRAY_OBJECT_INDEX_SCALE", 4),
		order:       binary.LittleEndian,
	}
	l.header = min(max(l.arrayHeader-4, 8), 16)
	if static("java.lang.StringUTF16", "HI_BYTE_SHIFT") != 0 {
		l.order = binary.BigEndian
	}
	return l
}

// alignmentOf finds ObjectAlignmentInBytes, given the bits that are set in any object's address.
// A few objects could lie on a wider boundary by chance.
func alignmentOf(addressBits uint64, objects int) int64 {
	const fewest, widest = 1000, 256
	lowestBit := addressBits & -addressBits
	if objects < fewest || lowestBit < Alignment || lowestBit > widest {
		return Alignment
	}
	return int64(lowestBit)
}

func (l *layout) aligned(size int64) uint64 {
	return uint64((size + l.alignment - 1) &^ (l.alignment - 1))
}

// sizeOf is the object's size in the heap.
func (d *Dump) sizeOf(e *entry, c *Class) uint64 {
	switch e.tag {
	case entryInstance:
		return d.shapeOf(c, e.length).size
	case entryReferenceArray:
		return d.layout.aligned(d.layout.arrayHeader + e.length/d.idSize*d.layout.reference)
	case entryPrimitiveArray:
		return d.layout.aligned(d.layout.arrayHeader + e.length)
	}
	size := d.layout.header
	for _, f := range d.Mirror.fields[:min(len(d.Mirror.fields), 100)] {
		size += f.Type.size(d.layout.reference)
	}
	if self := d.byID[e.id]; self != nil {
		for _, f := range self.Statics {
			if !strings.HasPrefix(f.Name, "<") {
				size += f.Type.size(d.layout.reference)
			}
		}
	}
	return d.layout.aligned(size)
}

// Histogram counts all objects by class, garbage included.
func (d *Dump) Histogram(progress func(done float64)) (*pb.Histogram, error) {
	d.ids = nil
	t := d.newTally()
	return t.histogram, d.each(progress, func(_ *window, _ uint32, e *entry) {
		c := d.classOf(e)
		t.add(c, d.sizeOf(e, c))
	})
}

// Count is the histogram of the objects that pass a test.
func (g *Graph) Count(counts func(node uint32) bool) *pb.Histogram {
	t := g.newTally()
	for node := uint32(1); int(node) < g.Nodes(); node++ {
		if counts(node) {
			t.add(g.Class(node), g.Shallow(node))
		}
	}
	return t.histogram
}

type tally struct {
	histogram *pb.Histogram
	// rows is by class.
	rows []*pb.Histogram_Row
}

func (d *Dump) newTally() tally {
	return tally{&pb.Histogram{}, make([]*pb.Histogram_Row, len(d.Classes))}
}

func (t tally) add(c *Class, size uint64) {
	if t.rows[c.Index] == nil {
		t.rows[c.Index] = &pb.Histogram_Row{ClassName: c.Name}
		t.histogram.Rows = append(t.histogram.Rows, t.rows[c.Index])
	}
	t.rows[c.Index].Instances++
	t.rows[c.Index].Bytes += size
}

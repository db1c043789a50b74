package malloc

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"govm/internal/must"
)

func always(uintptr) bool { return true }

func TestBlocksKeepTheirBytesAndAllSlabsEmpty(t *testing.T) {
	type block struct {
		at, size uintptr
		mark     byte
	}
	var a Allocator
	rapid.Check(t, func(t *rapid.T) {
		var live []block
		sizes := rapid.Custom(func(t *rapid.T) uintptr {
			return max(1, uintptr(1)<<rapid.IntRange(0, 22).Draw(t, "log")+rapid.UintptrRange(0, 2).Draw(t, "odd")-1)
		})
		add := func(t *rapid.T, at, size uintptr) {
			if at == 0 || at%16 != 0 || Size(at) < size {
				t.Fatalf("a block of %d is at %#x", size, at)
			}
			mark := rapid.Byte().Draw(t, "mark")
			bytes(at, size)[0], bytes(at, size)[size-1] = mark, mark
			live = append(live, block{at, size, mark})
		}
		take := func(t *rapid.T) block {
			if len(live) == 0 {
				t.Skip()
			}
			i := rapid.IntRange(0, len(live)-1).Draw(t, "block")
			b := live[i]
			live = slices.Delete(live, i, i+1)
			return b
		}
		t.Repeat(map[string]func(*rapid.T){
			"allocate": func(t *rapid.T) {
				size := sizes.Draw(t, "size")
				for range rapid.IntRange(1, 10).Draw(t, "count") {
					add(t, a.Allocate(size, always), size)
				}
			},
			"free": func(t *rapid.T) { a.Free(take(t).at) },
			"reallocate": func(t *rapid.T) {
				old, size := take(t), sizes.Draw(t, "size")
				at := a.Reallocate(old.at, size, always)
				if kept := bytes(at, size); kept[0] != old.mark || size >= old.size && kept[old.size-1] != old.mark {
					t.Fatalf("growing from %d to %d lost bytes", old.size, size)
				}
				add(t, at, size)
			},
			"": func(t *rapid.T) {
				for _, b := range live {
					if data := bytes(b.at, b.size); data[0] != b.mark || data[b.size-1] != b.mark {
						t.Fatalf("%+v was overwritten", b)
					}
				}
			},
		})
		for _, b := range live {
			a.Free(b.at)
		}
		for _, s := range a.partial {
			if s.used != 0 || s.next != nil || s.length > leastSlabSize {
				t.Fatalf("%+v is left", *s)
			}
		}
		if len(a.idle) > idleSlabs {
			t.Fatalf("%d slabs are idle", len(a.idle))
		}
	})
}

func TestScatteredBlocksTakeFewMappings(t *testing.T) {
	var a Allocator
	blocks := make([]uintptr, 8000)
	for i := range blocks {
		blocks[i] = a.Allocate(64<<10, always)
	}
	for i := 0; i < len(blocks); i += 2 {
		a.Free(blocks[i])
	}
	if mappings := strings.Count(string(must.Get(os.ReadFile("/proc/self/maps"))), "\n"); mappings > 1200 {
		t.Errorf("%d mappings", mappings)
	}
}

func isResident(address uintptr) bool {
	var state byte
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, address&^(pageSize()-1), 1, uintptr(unsafe.Pointer(&state)))
	return errno == 0 && state&1 != 0
}

func TestFreedMemoryGoesBack(t *testing.T) {
	for _, size := range []uintptr{1000, 64 << 10, 1 << 20, 3 << 20, 40 << 20} {
		var a Allocator
		blocks := make([]uintptr, 3*idleBytes/size)
		for i := range blocks {
			blocks[i] = a.Allocate(size, always)
			bytes(blocks[i], size)[size/2] = 1
		}
		for _, block := range blocks {
			a.Free(block)
		}
		blocks = slices.DeleteFunc(blocks, func(block uintptr) bool { return !isResident(block + size/2) })
		if kept := uintptr(len(blocks)) * size; kept > idleBytes+leastSlabSize {
			t.Errorf("blocks of %d keep %d MB", size, kept>>20)
		}
	}
}

func TestAHugeBlockAsksForLittleMoreThanItsSize(t *testing.T) {
	const size = 16<<30 + 4096
	var a Allocator
	var asked uintptr
	refuse := func(length uintptr) bool {
		asked = length
		return false
	}
	if block := a.Allocate(size, refuse); block != 0 || asked < size || asked > size+pageSize() {
		t.Errorf("asked for %d, and gave %#x though refused", asked, block)
	}
	if block := a.Allocate(1<<63-8, always); block != 0 {
		t.Errorf("gave %#x for more than there is", block)
	}
}

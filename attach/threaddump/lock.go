package threaddump

import (
	"strconv"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// lockKind reads the words with which the forms begin a line on a lock, and returns the rest.
func lockKind(text string) (kind pb.Lock_Kind, rest string) {
	for _, phrase := range [...]struct {
		words string
		kind  pb.Lock_Kind
	}{
		{"locked ", pb.Lock_LOCKED}, {"waiting on ", pb.Lock_WAITING_ON}, {"parking to wait for", pb.Lock_PARKING},
		{"waiting to lock ", pb.Lock_WAITING_TO_LOCK}, {"blocked on ", pb.Lock_WAITING_TO_LOCK},
		{"waiting to re-lock in wait() ", pb.Lock_WAITING_TO_RELOCK}, {"eliminated ", pb.Lock_ELIMINATED},
		// JRockit's
		{"holding lock: ", pb.Lock_LOCKED}, {"blocked trying to get lock: ", pb.Lock_WAITING_TO_LOCK},
		{"waiting for notification on: ", pb.Lock_WAITING_ON},
	} {
		if n := len(phrase.words); len(text) >= n && strings.EqualFold(text[:n], phrase.words) {
			return phrase.kind, text[n:]
		}
	}
	return pb.Lock_KIND_UNSPECIFIED, text
}

// parseObject reads "<0x1f32e575> (a Class)" or "Class@1f32e575", or gives nil.
// An identity hash stands for the address in the forms that have none.
func parseObject(text string) *pb.Object {
	before, class, named := strings.Cut(text, " (a ")
	if !named {
		m := patterns().hashedObject.FindStringSubmatch(text)
		if m == nil {
			return nil
		}
		address, _ := strconv.ParseUint(m[2], 16, 64) // the pattern has matched it
		return &pb.Object{Address: address, ClassName: dotted(m[1])}
	}
	digits := strings.Trim(before[strings.LastIndexAny(before, "<[")+1:], " >],")
	address, err := strconv.ParseUint(strings.TrimPrefix(digits, "0x"), 16, 64)
	if err != nil && digits != report.ScalarReplaced {
		return nil
	}
	class, _, _ = strings.Cut(class, ")")
	return &pb.Object{Address: address, ClassName: dotted(class)}
}

// dotted spells the name of a class as Java does.
func dotted(class string) string {
	if strings.Contains(class, ".") || strings.Contains(class, "/0x") {
		return class
	}
	return strings.ReplaceAll(class, "/", ".")
}

// owner is the thread that a dump names as the holder of a lock. Either part may be missing.
type owner struct {
	name string
	id   int64
}

// cutOwner reads the likes of `owned by "name" Id=13` at a line's end.
func cutOwner(text string) (before string, o owner) {
	if !strings.Contains(text, " by") && !strings.Contains(text, "owner") {
		return text, o
	}
	at := patterns().owner.FindStringSubmatchIndex(text)
	if at == nil {
		return text, o
	}
	name := strings.TrimSuffix(strings.TrimSuffix(text[at[2]:], " (in native)"), " (suspended)")
	if m := patterns().ownerID.FindStringSubmatch(name); m != nil {
		o.id = parseID(m[1] + m[2])
		name = name[:len(name)-len(m[0])]
	}
	o.name = strings.TrimSuffix(strings.TrimPrefix(name, `"`), `"`)
	return text[:at[0]], o
}

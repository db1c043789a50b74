// Package perfdata reads and writes hsperfdata files, in which a JVM publishes its counters.
package perfdata

// Magic starts every counter file, and the anonymous page that stands in for one.
const Magic = "\xca\xfe\xc0\xc0"

// Offsets in the file's header.
const (
	headerOrder      = 4
	headerMajor      = 5
	headerMinor      = 6
	headerAccessible = 7
	headerUsed       = 8
	headerOverflow   = 12
	headerChanged    = 16
	headerFirst      = 24
	headerCount      = 28
	headerSize       = 32
)

// Offsets in an entry.
const (
	entryLength      = 0
	entryName        = 4
	entryVector      = 8
	entryType        = 12
	entryFlags       = 13
	entryUnits       = 14
	entryVariability = 15
	entryData        = 16
	entrySize        = 20
)

const (
	majorVersion = 2
	typeLong     = 'J'
	typeBytes    = 'B'
	// maxSize is the limit of HotSpot's PerfDataMemorySize.
	maxSize = 2 << 20
)

// FolderPrefix and the user's name make the name of the folder in /tmp that holds the files.
const FolderPrefix = "hsperfdata_"

// Package desktop lets the parts of java.desktop that are written in Java run: colours, geometry, images in memory,
// ImageIO's PNG, GIF and BMP, and java.beans. Their classes only ask the native library to look up field ids.
package desktop

import (
	"govm/runtime/env"
)

// Register adds the package's natives.
func Register(table env.Natives) {
	for _, name := range [...]string{
		"java/awt/AWTEvent", "java/awt/Color", "java/awt/Component", "java/awt/Container", "java/awt/Cursor",
		"java/awt/Dimension", "java/awt/Event", "java/awt/Font", "java/awt/FontMetrics", "java/awt/Insets",
		"java/awt/Rectangle", "java/awt/Toolkit",
		"java/awt/event/InputEvent", "java/awt/event/KeyEvent", "java/awt/event/MouseEvent",
		"java/awt/image/BufferedImage", "java/awt/image/ColorModel", "java/awt/image/IndexColorModel",
		"java/awt/image/Kernel", "java/awt/image/Raster", "java/awt/image/SampleModel",
		"java/awt/image/SinglePixelPackedSampleModel",
		"sun/awt/image/ByteComponentRaster", "sun/awt/image/BytePackedRaster", "sun/awt/image/IntegerComponentRaster",
		"sun/awt/image/ShortComponentRaster", "sun/java2d/Disposer",
	} {
		table[name] = fieldIDs
	}
}

func fieldIDs(m env.Methods) { m.Empty("initIDs()V") }

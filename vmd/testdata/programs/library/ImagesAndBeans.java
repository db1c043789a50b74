// flags: -Djava.awt.headless=true

import java.awt.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.beans.*;
import java.io.*;
import java.util.*;
import java.util.List;
import javax.imageio.ImageIO;

/** Headless colours, geometry and images, ImageIO's formats that are written in Java, and java.beans. */
public class ImagesAndBeans extends Steps {
    public static class Lamp {
        private Color color = Color.WHITE;
        private Rectangle place;
        public Color getColor() { return color; }
        public void setColor(Color color) { this.color = color; }
        public Rectangle getPlace() { return place; }
        public void setPlace(Rectangle place) { this.place = place; }
        public void addPropertyChangeListener(PropertyChangeListener listener) {}
        public void removePropertyChangeListener(PropertyChangeListener listener) {}
    }

    static int pixels(BufferedImage image) { return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth())); }

    static Object roundTrip(int type, String format) throws IOException {
        var image = new BufferedImage(37, 23, type);
        for (int i = 0; i < 37 * 23; i++) image.setRGB(i % 37, i / 37, i * 0x9E3779B9);
        var file = new ByteArrayOutputStream();
        if (!ImageIO.write(image, format, file)) return "no writer";
        BufferedImage read = ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
        return List.of(pixels(image), read.getType(), pixels(read), pixels(read.getSubimage(3, 4, 5, 6)));
    }

    public static void main(String[] args) throws Exception {
        show("colours", () -> List.of(Color.ORANGE.darker(), Color.decode("#123456").brighter(), Color.getHSBColor(.3f, .5f, .7f), new Color(1, 2, 3, 4).getRGB()));
        show("geometry", () -> List.of(new Rectangle(1, 2, 30, 40).intersection(new Rectangle(new Point(5, 5), new Dimension(50, 9))), new Insets(1, 2, 3, 4),
            new Area(new Ellipse2D.Double(0, 0, 8, 4)).createTransformedArea(AffineTransform.getQuadrantRotateInstance(1)).getBounds()));
        show("headless", () -> List.of(GraphicsEnvironment.isHeadless(), new Font("Serif", Font.BOLD, 12).getSize()));
        for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
            int chosen = type;
            show("png of type " + type, () -> roundTrip(chosen, "png"));
        }
        show("gif", () -> roundTrip(BufferedImage.TYPE_BYTE_INDEXED, "gif"));
        show("bmp", () -> roundTrip(BufferedImage.TYPE_INT_RGB, "bmp"));
        show("no image", () -> ImageIO.read(new ByteArrayInputStream("neither PNG nor anything else".getBytes())));

        BeanInfo info = Introspector.getBeanInfo(Lamp.class, Object.class);
        show("properties", () -> Arrays.stream(info.getPropertyDescriptors()).map(p -> p.getName() + " " + p.getPropertyType() + " " + p.isBound()).toList());
        show("events", () -> info.getEventSetDescriptors()[0].getName());
        Lamp lamp = new Lamp();
        new Statement(lamp, "setColor", new Object[] {Color.PINK}).execute();
        lamp.setPlace(new Rectangle(1, 2, 3, 4));
        var xml = new ByteArrayOutputStream();
        try (var encoder = new XMLEncoder(xml)) { encoder.writeObject(lamp); }
        Lamp copy = (Lamp) new XMLDecoder(new ByteArrayInputStream(xml.toByteArray())).readObject();
        show("xml", () -> xml + " " + copy.getColor() + " " + copy.getPlace());
        PropertyEditor editor = PropertyEditorManager.findEditor(int.class);
        editor.setAsText("0x10");
        show("editor", editor::getValue);
    }
}

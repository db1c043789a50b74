// flags: -Djava.awt.headless=true

import java.awt.*;
import java.awt.color.*;
import java.awt.font.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.util.*;
import java.util.List;
import javax.imageio.ImageIO;

/** What the JDK's own C libraries draw, measure, compress and convert. */
public class Drawing extends Steps {
    static final Font FONT = new Font("SansSerif", Font.PLAIN, 18);
    static final String TEXT = "Waffle \u00e9t\u00e9 \u03a9";

    static int pixels(BufferedImage image) {
        return Arrays.hashCode(image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (int[]) null));
    }

    static BufferedImage picture(int type) {
        var image = new BufferedImage(120, 80, type);
        Graphics2D g = image.createGraphics();
        g.setPaint(new GradientPaint(0, 0, Color.ORANGE, 120, 80, Color.BLUE));
        g.fillRect(0, 0, 120, 80);
        g.setColor(Color.RED);
        g.drawLine(3, 70, 110, 5);
        g.fillPolygon(new int[] {5, 40, 20}, new int[] {5, 10, 35}, 3);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.setComposite(AlphaComposite.SrcOver.derive(0.6f));
        g.setStroke(new BasicStroke(3, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND, 1, new float[] {7, 5}, 0));
        g.draw(new Ellipse2D.Double(20.5, 10.25, 80, 55));
        g.dispose();
        return image;
    }

    static byte[] jpeg(BufferedImage image) throws IOException {
        var file = new ByteArrayOutputStream();
        ImageIO.write(image, "jpeg", file);
        return file.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        for (int type : new int[] {BufferedImage.TYPE_INT_ARGB, BufferedImage.TYPE_3BYTE_BGR, BufferedImage.TYPE_BYTE_INDEXED}) {
            show("shapes " + type, () -> pixels(picture(type)));
        }
        BufferedImage picture = picture(BufferedImage.TYPE_INT_RGB);
        show("turned", () -> pixels(new AffineTransformOp(AffineTransform.getRotateInstance(0.3), AffineTransformOp.TYPE_BICUBIC).filter(picture, null)));

        show("metrics", () -> {
            FontMetrics metrics = picture.createGraphics().getFontMetrics(FONT);
            return List.of(metrics.getAscent(), metrics.getDescent(), metrics.stringWidth(TEXT));
        });
        show("layout", () -> {
            Font shaped = FONT.deriveFont(Map.of(TextAttribute.KERNING, TextAttribute.KERNING_ON, TextAttribute.LIGATURES, TextAttribute.LIGATURES_ON));
            return new TextLayout(TEXT, shaped, new FontRenderContext(null, true, true)).getOutline(null).getBounds2D();
        });
        show("text", () -> {
            BufferedImage image = picture(BufferedImage.TYPE_INT_RGB);
            Graphics2D g = image.createGraphics();
            g.setFont(FONT);
            g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
            g.drawString(TEXT, 2, 40);
            return pixels(image);
        });

        byte[] file = jpeg(picture);
        show("jpeg", () -> List.of(Arrays.hashCode(file), pixels(ImageIO.read(new ByteArrayInputStream(file)))));
        // libjpeg leaves by longjmp, after it has called Java for its input.
        show("damaged jpeg", () -> ImageIO.read(new ByteArrayInputStream(new byte[] {-1, -40, -1, -64, 0, 8, 8, 0, 0, 0, 0, 0, -1, -39})));
        show("failing stream", () -> ImageIO.read(new SequenceInputStream(new ByteArrayInputStream(file, 0, 900), new InputStream() {
            public int read() throws IOException { throw new IOException("unplugged"); }
        })));

        for (int space : new int[] {ColorSpace.CS_GRAY, ColorSpace.CS_CIEXYZ, ColorSpace.CS_PYCC}) {
            show("converted " + space, () -> pixels(new ColorConvertOp(ColorSpace.getInstance(space), null).filter(picture, null)));
        }
        show("damaged profile", () -> ICC_Profile.getInstance(new byte[200]));
    }
}

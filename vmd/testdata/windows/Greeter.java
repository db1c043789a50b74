import java.awt.*;
import java.awt.datatransfer.*;
import java.awt.event.*;
import java.io.File;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import javax.swing.*;

/** A robot types into a window and presses its button, and then looks at the screen. */
public class Greeter {
    static final CountDownLatch focused = new CountDownLatch(1), greeted = new CountDownLatch(1);
    static JFrame frame;
    static JTextField field;
    static JButton button;
    static JLabel label;

    static void open() {
        field = new JTextField(12);
        field.getCaret().setBlinkRate(0);
        field.addFocusListener(new FocusAdapter() {
            public void focusGained(FocusEvent e) { focused.countDown(); }
        });
        label = new JLabel("nobody");
        button = new JButton("Greet");
        button.addActionListener(e -> {
            label.setText("Hello, " + field.getText() + " \u03a9");
            greeted.countDown();
        });
        var top = new JPanel();
        top.add(field);
        top.add(button);
        top.add(label);
        frame = new JFrame("Greeter");
        frame.add(top, BorderLayout.NORTH);
        frame.add(new JTree());
        frame.setBounds(20, 20, 440, 240);
        frame.setVisible(true);
    }

    static void click(Robot robot, Component target) {
        Point corner = target.getLocationOnScreen();
        robot.mouseMove(corner.x + 8, corner.y + 8);
        robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
        robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    }

    public static void main(String[] args) throws Exception {
        SplashScreen splash = SplashScreen.getSplashScreen();
        System.out.println(splash.getBounds() + " " + new File(splash.getImageURL().getPath()).getName());
        SwingUtilities.invokeAndWait(Greeter::open);
        var robot = new Robot();
        robot.waitForIdle();
        System.out.println("splash screen visible: " + splash.isVisible());

        click(robot, field);
        focused.await();
        for (char key : "DUKE".toCharArray()) {
            robot.keyPress(key);
            robot.keyRelease(key);
        }
        System.gc();
        click(robot, button);
        greeted.await();
        robot.waitForIdle();

        Clipboard clipboard = Toolkit.getDefaultToolkit().getSystemClipboard();
        clipboard.setContents(new StringSelection(label.getText()), null);
        System.out.println(clipboard.getData(DataFlavor.stringFlavor));
        int[] pixels = robot.createScreenCapture(new Rectangle(480, 280)).getRGB(0, 0, 480, 280, null, 0, 480);
        System.out.println(Arrays.stream(pixels).distinct().count() + " colours, hash " + Arrays.hashCode(pixels));
        SwingUtilities.invokeAndWait(frame::dispose);
    }
}

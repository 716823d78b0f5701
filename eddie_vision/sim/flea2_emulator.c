/* A stand-in for libdc1394 with two Flea2 FL2-08S2C cameras on one bus.
 *
 * It includes the real headers, so the compiler checks every signature. The cameras live in a
 * file that flea2_emulator.py maps too, and so keep their registers between drivers.
 */
#include <dc1394/dc1394.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 1032, HEIGHT = 776, BUS_UNITS = 4915, LARGEST_PACKET = 8192, MAX_BUFFERS = 64 };
static const float SHUTTER_UNIT = 20e-6f; /* seconds */

typedef struct { uint32_t off, automatic, absolute, value, second_value; } Feature;

typedef struct {
    uint64_t guid, shown_at, delivered_at; /* with shown_at set, each picture makes one frame */
    uint32_t plugged, replugs, silent, frames_to_lose, lag, bayer, automatic_value;
    uint32_t b_mode, speed, mode, coding, packet, left, top, width, height, transmitting;
    float rate;
    Feature features[DC1394_FEATURE_NUM];
    uint8_t picture[HEIGHT][WIDTH][3]; /* blue, green, red */
} Device;

struct __dc1394_t { uint32_t card_speed, units_taken_by_others; Device devices[2]; };

typedef struct {
    dc1394camera_t camera;
    dc1394_t *bus;
    Device *device;
    uint32_t replugs, units, buffers, next_buffer;
    int timer;
    uint64_t next_frame, period;
    dc1394video_frame_t frames[MAX_BUFFERS];
    uint64_t queued_at[MAX_BUFFERS]; /* zero while the driver holds the buffer */
} Handle;

static uint32_t units_taken;

#define HANDLE ((Handle *)camera)
#define DEVICE \
    Device *d = HANDLE->device; \
    if (!d->plugged || d->replugs != HANDLE->replugs) return DC1394_FAILURE
#define FEATURE DEVICE; Feature *f = &d->features[feature - DC1394_FEATURE_MIN]; (void)f
#define REQUIRE(condition) if (!(condition)) return DC1394_INVALID_ARGUMENT_VALUE
#define CALL(name, ...) dc1394error_t dc1394_##name(dc1394camera_t *camera, ##__VA_ARGS__)
#define OF(d, name) (d)->features[DC1394_FEATURE_##name - DC1394_FEATURE_MIN]
#define FIXED(w, h, c) {DC1394_VIDEO_MODE_##w##x##h##_##c, w, h, DC1394_COLOR_CODING_##c}

static const struct { dc1394video_mode_t mode; uint32_t width, height, coding; } MODES[] = {
    FIXED(640, 480, YUV422), FIXED(640, 480, RGB8), FIXED(640, 480, MONO8), FIXED(640, 480, MONO16),
    FIXED(1024, 768, YUV422), FIXED(1024, 768, RGB8), FIXED(1024, 768, MONO8),
    {DC1394_VIDEO_MODE_FORMAT7_0, WIDTH, HEIGHT, DC1394_COLOR_CODING_MONO8},
};
enum { MODE_COUNT = sizeof MODES / sizeof *MODES };

static uint64_t now(void) {
    struct timespec t;
    clock_gettime(CLOCK_REALTIME, &t);
    return t.tv_sec * 1000000ull + t.tv_nsec / 1000;
}

static int is_raw(const Device *d) { return d->coding >= DC1394_COLOR_CODING_RAW8; }

static uint32_t pixel_bytes(const Device *d) {
    if (d->coding == DC1394_COLOR_CODING_RGB8) return 3;
    return d->coding == DC1394_COLOR_CODING_MONO8 || d->coding == DC1394_COLOR_CODING_RAW8 ? 1 : 2;
}

static uint32_t frame_bytes(const Device *d) { return d->width * d->height * pixel_bytes(d); }
static float fastest_rate(const Device *d) { return 8000.0f * d->packet / frame_bytes(d); }
static uint32_t units(const Device *d) { return (d->packet / 4 + 3) * (16 >> d->speed); }
static uint32_t value_of(const Device *d, const Feature *f) {
    return f->automatic ? d->automatic_value : f->value;
}

static void expose(const Device *d, uint8_t *out) {
    const uint32_t bytes = pixel_bytes(d), width = d->width;
    for (uint32_t y = 0; y < d->height; y++, out += width * bytes) {
        const uint8_t (*row)[3] = d->picture[y + d->top] + d->left;
        int channel[2] = {1, 1}; /* grey is the green channel */
        for (int x = 0; x < 2 && is_raw(d); x++) {
            char letter = d->bayer >> (24 - 8 * (y % 2 * 2 + x));
            channel[x] = letter == 'B' ? 0 : letter == 'R' ? 2 : 1;
        }
        for (uint32_t x = 0; x < width; x++) {
            uint8_t *pixel = out + x * bytes, sample = row[x][channel[x % 2]];
            if (bytes == 1) pixel[0] = sample;
            else if (bytes == 3) pixel[0] = row[x][2], pixel[1] = row[x][1], pixel[2] = row[x][0];
            else if (d->coding == DC1394_COLOR_CODING_YUV422) pixel[0] = 128, pixel[1] = sample;
            else pixel[0] = sample, pixel[1] = 0x80; /* big-endian */
        }
    }
}

dc1394_t *dc1394_new(void) {
    int file = open(getenv("EDDIE_FLEA2_EMULATOR"), O_RDWR);
    void *bus = mmap(NULL, sizeof(dc1394_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return bus == MAP_FAILED ? NULL : bus;
}

void dc1394_free(dc1394_t *bus) { munmap(bus, sizeof *bus); }
const char *dc1394_error_get_string(dc1394error_t error) { return "Invalid argument value"; }
dc1394error_t dc1394_log_register_handler(
    dc1394log_t type, void (*handler)(dc1394log_t, const char *, void *), void *user) { return 0; }

dc1394error_t dc1394_camera_enumerate(dc1394_t *bus, dc1394camera_list_t **list) {
    *list = calloc(1, sizeof **list);
    (*list)->ids = calloc(2, sizeof *(*list)->ids);
    for (int i = 1; i >= 0; i--)
        if (bus->devices[i].plugged) (*list)->ids[(*list)->num++].guid = bus->devices[i].guid;
    return 0;
}

void dc1394_camera_free_list(dc1394camera_list_t *list) { free(list->ids), free(list); }

dc1394camera_t *dc1394_camera_new(dc1394_t *bus, uint64_t guid) {
    for (Device *d = bus->devices; d < bus->devices + 2; d++) {
        if (!d->plugged || d->guid != guid) continue;
        Handle *h = calloc(1, sizeof *h);
        h->camera = (dc1394camera_t){.guid = guid, .vendor = "Point Grey Research",
                                     .model = "Flea2 FL2-08S2C", .bmode_capable = DC1394_TRUE};
        h->bus = bus, h->device = d, h->replugs = d->replugs;
        return &h->camera;
    }
    return NULL;
}

void dc1394_camera_free(dc1394camera_t *camera) { dc1394_capture_stop(camera), free(camera); }
CALL(camera_reset) { DEVICE; memset(d->features, 0, sizeof d->features); return 0; }

CALL(get_control_registers, uint64_t offset, uint32_t *value, uint32_t count) {
    DEVICE; REQUIRE(offset == 0x1040 && count == 1 && d->bayer);
    *value = is_raw(d) ? d->bayer : 0x59595959;
    return 0;
}

CALL(video_get_supported_modes, dc1394video_modes_t *modes) {
    DEVICE;
    for (modes->num = 0; modes->num < MODE_COUNT; modes->num++)
        modes->modes[modes->num] = MODES[modes->num].mode;
    return 0;
}

CALL(video_get_supported_framerates, dc1394video_mode_t mode, dc1394framerates_t *rates) {
    DEVICE; REQUIRE(mode < DC1394_VIDEO_MODE_FORMAT7_0);
    rates->num = mode == DC1394_VIDEO_MODE_1024x768_RGB8 ? 4 : 5;
    for (uint32_t i = 0; i < rates->num; i++) rates->framerates[i] = DC1394_FRAMERATE_1_875 + i;
    return 0;
}

CALL(video_set_operation_mode, dc1394operation_mode_t mode) {
    DEVICE; d->b_mode = mode == DC1394_OPERATION_MODE_1394B; return 0;
}

CALL(video_set_iso_speed, dc1394speed_t speed) {
    DEVICE; REQUIRE(speed <= (d->b_mode ? DC1394_ISO_SPEED_800 : DC1394_ISO_SPEED_400));
    d->speed = speed;
    return 0;
}

CALL(video_set_mode, dc1394video_mode_t mode) {
    DEVICE; REQUIRE(!d->transmitting);
    for (int i = 0; i < MODE_COUNT; i++) {
        if (MODES[i].mode != mode) continue;
        d->mode = mode, d->coding = MODES[i].coding, d->left = d->top = 0;
        d->width = MODES[i].width, d->height = MODES[i].height;
        return 0;
    }
    return DC1394_INVALID_VIDEO_MODE;
}

CALL(video_set_framerate, dc1394framerate_t rate) {
    DEVICE; REQUIRE(d->mode < DC1394_VIDEO_MODE_FORMAT7_0);
    d->rate = 1.875f * (1 << (rate - DC1394_FRAMERATE_1_875));
    d->packet = frame_bytes(d) * d->rate / (d->width == 640 ? 7200 : 7680); /* IIDC's table */
    return 0;
}

CALL(video_set_transmission, dc1394switch_t on) { DEVICE; d->transmitting = on; return 0; }
CALL(video_get_transmission, dc1394switch_t *on) { DEVICE; *on = d->transmitting; return 0; }
CALL(video_get_bandwidth_usage, uint32_t *used) { DEVICE; *used = units(d); return 0; }

CALL(format7_get_color_codings, dc1394video_mode_t mode, dc1394color_codings_t *codings) {
    DEVICE;
    *codings = (dc1394color_codings_t){4, {DC1394_COLOR_CODING_MONO8, DC1394_COLOR_CODING_YUV422,
                                           DC1394_COLOR_CODING_RAW8, DC1394_COLOR_CODING_RAW16}};
    return 0;
}

CALL(format7_get_image_size, dc1394video_mode_t mode, uint32_t *width, uint32_t *height) {
    DEVICE; *width = d->width, *height = d->height; return 0;
}

CALL(format7_get_packet_parameters, dc1394video_mode_t mode, uint32_t *unit, uint32_t *largest) {
    DEVICE; *unit = 4, *largest = LARGEST_PACKET >> (DC1394_ISO_SPEED_800 - d->speed); return 0;
}

CALL(format7_set_packet_size, dc1394video_mode_t mode, uint32_t size) {
    DEVICE; REQUIRE(size && size % 4 == 0 && size <= LARGEST_PACKET);
    d->packet = size;
    return 0;
}

CALL(format7_set_roi, dc1394video_mode_t mode, dc1394color_coding_t coding, int32_t packet,
     int32_t left, int32_t top, int32_t width, int32_t height) {
    DEVICE;
    if (width == DC1394_USE_MAX_AVAIL) width = WIDTH - left;
    if (height == DC1394_USE_MAX_AVAIL) height = HEIGHT - top;
    REQUIRE(mode == d->mode && width % 8 == 0 && height % 2 == 0 && width > 0 && height > 0);
    REQUIRE(left >= 0 && top >= 0 && left + width <= WIDTH && top + height <= HEIGHT);
    d->coding = coding, d->left = left, d->top = top, d->width = width, d->height = height;
    d->packet = packet < 0 ? LARGEST_PACKET : packet;
    return 0;
}

#define OF_FEATURE(name, ...) CALL(feature_##name, dc1394feature_t feature, __VA_ARGS__)
OF_FEATURE(is_present, dc1394bool_t *is) { FEATURE; *is = DC1394_TRUE; return 0; }
OF_FEATURE(is_switchable, dc1394bool_t *is) { FEATURE; *is = f == &OF(d, GAMMA); return 0; }
OF_FEATURE(has_absolute_control, dc1394bool_t *has) { FEATURE; *has = DC1394_TRUE; return 0; }
OF_FEATURE(get_power, dc1394switch_t *on) { FEATURE; *on = !f->off; return 0; }
OF_FEATURE(set_power, dc1394switch_t on) { FEATURE; f->off = !on; return 0; }
OF_FEATURE(set_absolute_control, dc1394switch_t on) { FEATURE; f->absolute = on; return 0; }
OF_FEATURE(get_value, uint32_t *value) { FEATURE; *value = value_of(d, f); return 0; }
OF_FEATURE(set_value, uint32_t value) { FEATURE; if (!f->absolute) f->value = value; return 0; }
OF_FEATURE(get_boundaries, uint32_t *low, uint32_t *high) { FEATURE; *low = 0, *high = 1023; return 0; }

OF_FEATURE(set_mode, dc1394feature_mode_t mode) {
    FEATURE;
    if (mode == DC1394_FEATURE_MODE_ONE_PUSH_AUTO) f->value = f->second_value = d->automatic_value;
    f->automatic = mode == DC1394_FEATURE_MODE_AUTO;
    return 0;
}

OF_FEATURE(get_absolute_boundaries, float *low, float *high) {
    FEATURE; REQUIRE(f == &OF(d, FRAME_RATE));
    *low = 1, *high = fastest_rate(d) < 30 ? fastest_rate(d) : 30;
    return 0;
}

OF_FEATURE(get_absolute_value, float *value) {
    FEATURE; REQUIRE(f == &OF(d, SHUTTER));
    *value = value_of(d, f) * SHUTTER_UNIT;
    return 0;
}

OF_FEATURE(set_absolute_value, float value) {
    FEATURE; REQUIRE(f == &OF(d, FRAME_RATE) && f->absolute && !f->automatic);
    d->rate = value;
    return 0;
}

CALL(feature_whitebalance_get_value, uint32_t *blue, uint32_t *red) {
    DEVICE; Feature *f = &OF(d, WHITE_BALANCE);
    *blue = value_of(d, f), *red = f->automatic ? d->automatic_value + 1 : f->second_value;
    return 0;
}

CALL(feature_whitebalance_set_value, uint32_t blue, uint32_t red) {
    DEVICE; OF(d, WHITE_BALANCE).value = blue, OF(d, WHITE_BALANCE).second_value = red; return 0;
}

CALL(external_trigger_set_power, dc1394switch_t on) { DEVICE; OF(d, TRIGGER).value = on; return 0; }
CALL(external_trigger_set_mode, dc1394trigger_mode_t mode) { DEVICE; return 0; }
CALL(external_trigger_set_source, dc1394trigger_source_t source) { DEVICE; return 0; }
CALL(external_trigger_set_polarity, dc1394trigger_polarity_t polarity) { DEVICE; return 0; }

CALL(capture_setup, uint32_t buffers, uint32_t flags) {
    DEVICE; Handle *h = HANDLE; REQUIRE(!h->buffers && buffers && buffers <= MAX_BUFFERS);
    if (units_taken + h->bus->units_taken_by_others + units(d) > BUS_UNITS)
        return DC1394_NO_BANDWIDTH;
    units_taken += h->units = units(d);
    h->buffers = buffers, h->next_buffer = 0, h->period = 1e6 / d->rate;
    h->next_frame = (now() / h->period + 1) * h->period + d->lag; /* so cameras lock together */
    for (uint32_t i = 0; i < buffers; i++) {
        h->frames[i] = (dc1394video_frame_t){
            .image = malloc(frame_bytes(d) + d->packet), .size = {d->width, d->height},
            .color_coding = d->coding, .stride = d->width * pixel_bytes(d), .video_mode = d->mode,
            .image_bytes = frame_bytes(d), .padding_bytes = d->packet, .camera = camera, .id = i,
            .total_bytes = frame_bytes(d) + d->packet};
        h->queued_at[i] = now();
    }
    h->timer = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK);
    struct itimerspec ticks = {{h->period / 1000000, h->period % 1000000 * 1000},
                               {h->next_frame / 1000000, h->next_frame % 1000000 * 1000}};
    return timerfd_settime(h->timer, TFD_TIMER_ABSTIME, &ticks, NULL);
}

int dc1394_capture_get_fileno(dc1394camera_t *camera) { return HANDLE->timer; }

CALL(capture_dequeue, dc1394capture_policy_t policy, dc1394video_frame_t **frame) {
    Handle *h = HANDLE; Device *d = h->device;
    REQUIRE(h->buffers && policy == DC1394_CAPTURE_POLICY_POLL); /* WAIT could hang for ever */
    uint64_t ticks;
    if (read(h->timer, &ticks, sizeof ticks) < 0) ticks = 0;
    int sending = d->plugged && d->replugs == h->replugs && d->transmitting && !d->silent &&
                  d->speed <= h->bus->card_speed && !OF(d, TRIGGER).value;
    for (*frame = NULL; !*frame && h->next_frame <= now(); h->next_frame += h->period) {
        uint64_t queued_at = h->queued_at[h->next_buffer], shown_at = d->shown_at;
        if (!sending || !queued_at || queued_at > h->next_frame) continue; /* no buffer was free */
        if (shown_at && shown_at == d->delivered_at) continue;
        if (d->frames_to_lose && d->frames_to_lose--) continue;
        *frame = &h->frames[h->next_buffer];
        expose(d, (*frame)->image);
        uint32_t shutter = value_of(d, &OF(d, SHUTTER)) * SHUTTER_UNIT * 1e6;
        (*frame)->timestamp = shown_at ? shown_at + shutter : h->next_frame;
        d->delivered_at = shown_at;
        h->queued_at[h->next_buffer] = 0;
        h->next_buffer = (h->next_buffer + 1) % h->buffers;
    }
    return 0;
}

CALL(capture_enqueue, dc1394video_frame_t *frame) {
    REQUIRE(frame->camera == camera && !HANDLE->queued_at[frame->id]);
    memset(frame->image, 0x55, frame->image_bytes); /* the card may write to it from now on */
    HANDLE->queued_at[frame->id] = now();
    return 0;
}

CALL(capture_stop) {
    Handle *h = HANDLE;
    if (!h->buffers) return DC1394_CAPTURE_IS_NOT_SET;
    while (h->buffers) free(h->frames[--h->buffers].image);
    units_taken -= h->units;
    return close(h->timer);
}

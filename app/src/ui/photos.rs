//! The user's own wallpapers. They are scaled in the browser and kept only in its IndexedDB.

use imagesize::ImageSize;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, CanvasRenderingContext2d, File, IdbDatabase, IdbObjectStore, IdbRequest,
    IdbTransactionMode, ImageBitmap, Url,
};

pub const TYPES: &str = "image/jpeg,image/png,image/webp";
const MAX_PHOTOS: usize = 20;
const MAX_BYTES: f64 = 25.0 * 1024.0 * 1024.0;
/// Browsers fail somewhere beyond these, and do not say why.
const MAX_SIDE: usize = 20_000;
const MAX_PIXELS: usize = 210_000_000;
const EXIF: &[u8] = b"Exif\0\0";
const LONG_SIDE: u32 = 2560;
const THUMBNAIL_SIDE: u32 = 320;
const SAMPLE_SIDE: u32 = 16;
const DATABASE: &str = "relay";
/// Keyed by ID. A value is `[ID, file name, picture, thumbnail]`.
const STORE: &str = "photos";
const ID_PREFIX: &str = "photo-";

#[derive(Clone, Debug, PartialEq)]
pub struct Photo {
    pub id: String,
    pub name: String,
    pub url: String,
    pub thumbnail_url: String,
    /// Its average, for CSS.
    pub colour: String,
}

/// Why a photo was not added or removed, in English and in Korean.
pub type Refusal = (&'static str, &'static str);

impl Photo {
    async fn of(record: &Array) -> Option<Self> {
        let blob = |index| record.get(index).dyn_into::<Blob>().ok();
        let url = |index| Url::create_object_url_with_blob(&blob(index)?).ok();
        Some(Self {
            id: record.get(0).as_string()?,
            name: record.get(1).as_string()?,
            colour: average_colour(&blob(3)?).await.unwrap_or_default(),
            url: url(2)?,
            thumbnail_url: url(3)?,
        })
    }

    pub fn release(&self) {
        let _ = Url::revoke_object_url(&self.url).and(Url::revoke_object_url(&self.thumbnail_url));
    }
}

pub fn is_id(wallpaper: &str) -> bool {
    wallpaper.starts_with(ID_PREFIX)
}

/// Runs one request, and returns its result once the transaction is on disk.
async fn transact(
    request: impl FnOnce(&IdbObjectStore) -> Result<IdbRequest, JsValue>,
) -> Result<JsValue, JsValue> {
    let opening = window()
        .indexed_db()?
        .ok_or(JsValue::NULL)?
        .open_with_u32(DATABASE, 1)?;
    let upgrading = opening.clone();
    super::browser::listen(&opening, "upgradeneeded", move |_| {
        let _ = upgrading.result().and_then(|database| {
            database
                .unchecked_into::<IdbDatabase>()
                .create_object_store(STORE)
        });
    });
    JsFuture::from(Promise::new(&mut |done, failed| {
        opening.set_onsuccess(Some(&done));
        opening.set_onerror(Some(&failed));
    }))
    .await?;
    let database: IdbDatabase = opening.result()?.unchecked_into();
    let transaction =
        database.transaction_with_str_and_mode(STORE, IdbTransactionMode::Readwrite)?;
    let request = request(&transaction.object_store(STORE)?);
    database.close();
    let request = request?;
    // A full disk shows only here, after the request itself has succeeded.
    JsFuture::from(Promise::new(&mut |done, failed| {
        transaction.set_oncomplete(Some(&done));
        transaction.set_onabort(Some(&failed));
    }))
    .await?;
    request.result()
}

/// Those that are `known` keep their URLs, so that they are not loaded again. None if the read failed.
pub async fn all(known: &[Photo]) -> Option<Vec<Photo>> {
    let records = transact(IdbObjectStore::get_all).await.ok()?;
    let mut photos = Vec::new();
    for record in Array::from(&records)
        .iter()
        .filter_map(|record| record.dyn_into::<Array>().ok())
    {
        let id = record.get(0).as_string();
        match known.iter().find(|photo| Some(&photo.id) == id.as_ref()) {
            Some(photo) => photos.push(photo.clone()),
            None => photos.extend(Photo::of(&record).await),
        }
    }
    Some(photos)
}

/// Decoding turns the picture as its EXIF data says.
async fn decoded(file: &Blob) -> Result<ImageBitmap, JsValue> {
    let picture = JsFuture::from(window().create_image_bitmap_with_blob(file)?).await?;
    Ok(picture.unchecked_into())
}

fn drawn(picture: &ImageBitmap, long_side: u32) -> Result<CanvasRenderingContext2d, JsValue> {
    let ratio = (f64::from(long_side) / f64::from(picture.width().max(picture.height()))).min(1.0);
    let [width, height] =
        [picture.width(), picture.height()].map(|side| (f64::from(side) * ratio).round().max(1.0));
    let canvas: web_sys::HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d = canvas
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    // JPEG would make whatever is transparent black.
    context.set_fill_style_str("white");
    context.fill_rect(0.0, 0.0, width, height);
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into())?;
    context.draw_image_with_image_bitmap_and_dw_and_dh(picture, 0.0, 0.0, width, height)?;
    Ok(context)
}

async fn average_colour(thumbnail: &Blob) -> Result<String, JsValue> {
    #[wasm_bindgen]
    extern "C" {
        type Readable;
        type Pixels;
        #[wasm_bindgen(method, catch, js_name = getImageData)]
        fn pixels(
            this: &Readable,
            x: u32,
            y: u32,
            width: u32,
            height: u32,
        ) -> Result<Pixels, JsValue>;
        #[wasm_bindgen(method, getter)]
        fn data(this: &Pixels) -> Vec<u8>;
    }
    let context: Readable = drawn(&decoded(thumbnail).await?, SAMPLE_SIDE)?.unchecked_into();
    let bytes = context.pixels(0, 0, SAMPLE_SIDE, SAMPLE_SIDE)?.data();
    // The square reaches past the picture's short side, where all four bytes are 0.
    let sum = |channel: usize| {
        bytes
            .iter()
            .skip(channel)
            .step_by(4)
            .map(|byte| u32::from(*byte))
            .sum::<u32>()
    };
    let [red, green, blue] = [0, 1, 2].map(|channel| sum(channel) * 255 / sum(3).max(1));
    Ok(format!("rgb({red} {green} {blue})"))
}

async fn scaled(picture: &ImageBitmap, long_side: u32) -> Result<JsValue, JsValue> {
    let canvas = drawn(picture, long_side)?.canvas().ok_or(JsValue::NULL)?;
    let encoded = Promise::new(&mut |done, failed| {
        if let Err(cause) =
            canvas.to_blob_with_type_and_encoder_options(&done, "image/jpeg", &0.92.into())
        {
            let _ = failed.call1(&JsValue::NULL, &cause);
        }
    });
    JsFuture::from(encoded)
        .await?
        .dyn_into::<Blob>()
        .map(JsValue::from)
}

fn blob_of(parts: &[&[u8]]) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::from_iter(
        parts.iter().map(|it| Uint8Array::from(*it)),
    ))
}

async fn bytes_of(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}

/// Where the EXIF chunk of a WebP starts, and its data.
fn webp_exif(file: &[u8]) -> Option<(usize, &[u8])> {
    let mut start = (file.get(8..12)? == b"WEBP").then_some(12)?;
    loop {
        let (name, rest) = file.get(start..)?.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk()?;
        let data = rest.get(..u32::from_le_bytes(*size) as usize)?;
        if name == b"EXIF" {
            return Some((start, data.strip_prefix(EXIF).unwrap_or(data)));
        }
        start += 8 + data.len().next_multiple_of(2);
    }
}

/// Only some browsers heed a WebP's EXIF data, and all heed a JPEG's, so it is moved into one.
async fn upright(file: &[u8]) -> Result<ImageBitmap, JsValue> {
    let Some((start, exif)) = webp_exif(file) else {
        return decoded(&blob_of(&[file])?).await;
    };
    let bare = decoded(&blob_of(&[&file[..start], b"JUNK", &file[start + 4..]])?).await?;
    let jpeg = bytes_of(scaled(&bare, LONG_SIDE).await?.unchecked_ref()).await?;
    // The orientation stands early, and a segment holds less than 64 KB.
    let exif = &exif[..exif.len().min(60_000)];
    let length = (2 + EXIF.len() + exif.len()) as u16;
    decoded(&blob_of(&[
        &jpeg[..2],
        b"\xff\xe1",
        &length.to_be_bytes(),
        EXIF,
        exif,
        &jpeg[2..],
    ])?)
    .await
}

async fn record_of(file: &File, bytes: &[u8], id: &str) -> Result<Array, JsValue> {
    let picture = upright(bytes).await?;
    let (full, thumbnail) = (
        scaled(&picture, LONG_SIDE).await,
        scaled(&picture, THUMBNAIL_SIDE).await,
    );
    picture.close();
    Ok(Array::of4(
        &id.into(),
        &file.name().into(),
        &full?,
        &thumbnail?,
    ))
}

/// Returns its ID.
pub async fn add(file: &File) -> Result<String, Refusal> {
    let no_room = |_| {
        (
            "the browser's storage is full or blocked",
            "브라우저 저장 공간이 가득 찼거나 막혀 있습니다",
        )
    };
    let damaged = |_| {
        (
            "it is damaged or not a picture",
            "손상되었거나 사진이 아닙니다",
        )
    };
    if !TYPES.split(',').any(|kind| kind == file.type_()) {
        return Err((
            "only JPG, PNG and WebP can be used",
            "JPG, PNG, WebP만 쓸 수 있습니다",
        ));
    }
    if file.size() > MAX_BYTES {
        return Err(("it is larger than 25 MB", "25 MB보다 큽니다"));
    }
    let bytes = bytes_of(file).await.map_err(damaged)?;
    if let Ok(ImageSize { width, height }) = imagesize::blob_size(&bytes)
        && (width.max(height) > MAX_SIDE || width * height > MAX_PIXELS)
    {
        return Err((
            "it is too large, at over 20,000 pixels a side or 210 megapixels",
            "너무 큽니다. 한 변 20,000픽셀, 2억 1천만 화소까지 쓸 수 있습니다",
        ));
    }
    // Counted in the database, since another tab may have added some.
    let count = transact(IdbObjectStore::count).await.map_err(no_room)?;
    if count.as_f64() >= Some(MAX_PHOTOS as f64) {
        return Err((
            "there are 20 photos already; remove one first",
            "사진이 이미 20장입니다. 먼저 하나를 지우세요",
        ));
    }
    let id = format!(
        "{ID_PREFIX}{}-{}",
        js_sys::Date::now() as u64,
        (js_sys::Math::random() * 1e6) as u32
    );
    let record = record_of(file, &bytes, &id).await.map_err(damaged)?;
    let stored = transact(|store| store.put_with_key(&record, &id.as_str().into())).await;
    stored.map(|_| id).map_err(no_room)
}

pub async fn remove(id: &str) -> Result<(), Refusal> {
    let removed = transact(|store| store.delete(&id.into())).await;
    removed.map(drop).map_err(|_| {
        (
            "the browser would not remove it",
            "브라우저가 사진을 지우지 못했습니다",
        )
    })
}

import { alias, handler, mark, record, rows, same, source } from '../rows.js';

const EVENTS =
  'click,submit,change,input,blur,select,upload,release,clear,edit,stream,load,tick,like,key_up,stop_recording,then,success';

// The component at a parameter's position says what that can hold.
const gradio = rows(
  alias('GradioPart', '[gradio].*()', '[gradio].components.*()', `#GradioPart.{${EVENTS}}()`),
  alias('GradioEvent', `#GradioPart.{${EVENTS}}`, '[gradio].{Interface,ChatInterface}'),
  alias(
    'GradioHandler',
    '#GradioEvent(0)',
    '#GradioEvent(**).fn',
    '#GradioEvent()(0)',
    '[gradio].on(1|fn)',
    '[gradio].{on,render}()(0)',
  ),
  handler('rpc', '#GradioHandler'),
  source('field', '#GradioHandler<*>'),
  alias('Gradio', '[gradio]', '[gradio].components'),
  alias('GradioFile', '#Gradio.{File,Files,UploadButton,Image,Audio,Video,Model3D}()'),
  alias('GradioPlain', '#Gradio.{Number,Slider,Checkbox,State,Button}()'),
  alias('GradioChoice', '#Gradio.{Dropdown,Radio,CheckboxGroup}?(!allow_custom_value)()'),
);

// Columns, tabs, forms and the sidebar all have the widgets as methods.
const streamlit = rows(
  alias(
    'Streamlit',
    '[streamlit]',
    '#Streamlit.sidebar',
    '#Streamlit.{container,form,expander,empty,popover}()',
    '#Streamlit.{columns,tabs}().*',
  ),
  source('field', '#Streamlit.{text_input,text_area,chat_input}()'),
  same('#Streamlit.{selectbox,radio}', '(1|options)[] -> ()'),
  source('file', '#Streamlit.file_uploader()'),
  source('upload', '#Streamlit.file_uploader().name'),
  same('*.getbuffer', 'this -> ()'),
  record('query', '[streamlit].query_params'),
  record('query', '[streamlit].experimental_get_query_params()'),
  mark('shared', '[streamlit].session_state'),
);

const others = rows(
  // The browser sends every argument of a callback, whatever its component offers.
  alias('DashCallback', '[dash].callback()(0)', '[dash].Dash().callback()(0)'),
  handler('rpc', '#DashCallback'),
  source('field', '#DashCallback<*>'),
  handler('socket', '[chainlit].on_message(0)'),
  source('message', '[chainlit].on_message(0)<0>.content'),
  source('field', '[nicegui].ui.{input,textarea}().value'),
);

export const pages = rows(gradio, streamlit, others);
